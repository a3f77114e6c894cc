#include "adapters/redfish/update_verdict.hpp"

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "plans/base/files.hpp"
#include "plans/base/text.hpp"
#include "tests/support/skipping.hpp"

namespace podwave::adapters::redfish {
namespace {

using enum UpdateVerdict::Kind;

std::string message(std::string_view id, std::string_view severity = "OK", std::string_view device = "GPU_0") {
  return fmt::format(R"({{"MessageId": "{}", "MessageSeverity": "{}", "MessageArgs": ["1.0", "{}"]}})", id, severity,
                     device);
}

std::string error(std::string_view reason) {
  return fmt::format(
      R"({{"MessageId": "ResourceEvent.1.0.ResourceErrorsDetected", "Severity": "Critical",
           "MessageArgs": ["GPU_0", "{}"]}})",
      reason);
}

UpdateVerdict judge(std::string_view state, std::string_view status, const std::vector<std::string>& messages) {
  return judge_update(redfish::parse_task(Json::parse(
      fmt::format(R"({{"TaskState": "{}", "TaskStatus": "{}", "Messages": [{}]}})", state, status, join(messages)))));
}

}  // namespace

TEST_CASE("a task is judged by its state, its status and its messages together") {
  const std::string updated = message("Update.1.0.UpdateSuccessful");
  const std::string skipped = message("NvidiaUpdate.1.0.ComponentUpdateSkipped");
  const std::string unverified = message("Update.1.0.VerificationFailed", "Critical");
  const std::string aborted = message("TaskEvent.1.0.3.TaskAborted", "Critical");
  const std::string same = error("Component image is identical");

  CHECK(judge("Completed", "OK", {updated}).kind == written);
  CHECK(judge("Completed", "OK", {message("NvidiaUpdate.1.0.StageSuccessful")}).kind == written);
  CHECK(judge("Completed", "OK", {skipped, updated, "{}"}).kind == written);
  CHECK(judge("Completed", "OK", {skipped}).kind == identical);
  CHECK(judge("Exception", "Critical", {unverified, same, aborted}).kind == identical);
  CHECK(judge("Exception", "Critical", {unverified, same, error("SKU mismatch")}).kind == rejected);
  CHECK(judge("Exception", "Critical", {same, message("Update.1.0.VerificationFailed", "Critical", "CPU_0")}).kind ==
        failed);
  CHECK(judge("Completed", "Critical", {error("No Matching Devices")}).kind == rejected);
  CHECK(judge("Completed", "Critical", {}).kind == failed);
  CHECK(judge("Completed", "OK", {updated, unverified}).kind == failed);
  CHECK(judge("Completed", "OK", {message("Update.1.3.NoTargetsDetermined")}).kind == rejected);
  CHECK(judge("Cancelled", "OK", {aborted}).kind == failed);
}

TEST_CASE("a failed task's reason tells whether another try can help") {
  const auto [reason, kind] = GENERATE(table<std::string, UpdateVerdict::Kind>({
      {"Invalid FW Package", rejected},
      {"Component comparison stamp is lower than that of the device", older},
      {"ERoT is busy", failed},
      {"FW update blocked by a failed background copy", failed},
      {"Security version check failed", rejected},
      {"MetaData authentication failure", rejected},
      {"The signing key is revoked", rejected},
      {"Write Protect Enabled", rejected},
      {"SPI Access Error", failed},
      {"Something new", failed},
  }));
  const UpdateVerdict verdict = judge("Exception", "Critical", {message("Update.1.0.UpdateSuccessful"), error(reason)});
  CHECK(verdict.kind == kind);
  CHECK(verdict.reason == "GPU_0: " + reason);
}

TEST_CASE("a real task that failed with the status OK has failed") {
  const auto file = test::capture_or_skip("nvidia/redfish/dgx-h100/TaskService--Tasks--9.json");
  if (!file) return;
  const redfish::TaskRecord task = redfish::parse_task(Json::parse(read_file(*file)));
  CHECK(task.is_finished());
  CHECK_FALSE(is_update(task));
  CHECK_THAT(judge_update(task).reason, Catch::Matchers::Contains("did not change"));
}

TEST_CASE("a task in any state that is not final is still running") {
  CHECK_FALSE(
      redfish::TaskRecord{.state = GENERATE("New", "Suspended", "Interrupted", "Downloading", "")}.is_finished());
}

}  // namespace podwave::adapters::redfish
