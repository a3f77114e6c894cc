#include "adapters/nvidia/dcgm.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "adapters/access/json.hpp"
#include "adapters/access/parsing.hpp"
#include "adapters/host/quoting.hpp"
#include "plans/base/enum_names.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::nvidia {
namespace {

using enum TestResult::Status;

/// What each level adds. Tests that DCGM skips on many GPUs, such as eud, count only if they run.
constexpr auto levels = words("software", "memory pcie", "diagnostic targeted_stress targeted_power", "memtest");
/// `timeout`, the shell, and DCGM's no such test, no nvvs, already running, no host engine and time-out.
constexpr std::array could_not_run{124, 126, 127, 198, 204, 217, 235, 245};
constexpr int test_failed = 226;
constexpr int isolate_gpu = 205;
constexpr long severity_monitor = 1;

/// DCGM 3 writes "Targeted Power" and "GPU Memory", and lists the software test's checks one by one.
std::string name_of_test(std::string_view category, std::string_view written) {
  if (category == "Deployment") return "software";
  std::string name = lower_case(printable(written, 60));
  std::ranges::replace(name, ' ', '_');
  return name == "gpu_memory" ? "memory" : name;
}

int badness(TestResult::Status status) {
  return status == failed ? 2 : (status == not_run ? 1 : 0);
}

TestResult::Status status_of(std::string_view word) {
  if (word == "Pass") return passed;
  return word == "Fail" || word == "Warn" ? failed : not_run;
}

TestResult judge_result(const Json& result) {
  const std::string_view word = result["status"].text();
  TestResult judged{.status = status_of(word)};
  std::vector<Json> warnings = result["warnings"].items();
  if (result["warnings"] && !result["warnings"].is_array()) warnings.push_back(result);
  std::vector<std::string> said;
  for (const Json& warning : warnings) {
    const std::string_view text = warning["warning"] ? warning["warning"].text() : warning["warnings"].text();
    if (!text.empty()) said.emplace_back(text);
    // DCGM can pass a test that could not even allocate its memory.
    if (judged.status == passed && warning["error_severity"].integer() != severity_monitor) judged.status = failed;
  }
  if (judged.status == passed) return judged;
  const auto gpu = result["entity_id"] ? result["entity_id"].integer() : result["gpu_id"].integer();
  judged.detail = printable(fmt::format("{}{}", gpu ? fmt::format("GPU {}: ", *gpu) : "",
                                        said.empty() ? std::string{word} : join(said, "; ")),
                            500);
  return judged;
}

void record(std::vector<TestResult>& tests, const std::string& name, TestResult result) {
  result.name = name;
  const auto found = std::ranges::find(tests, name, &TestResult::name);
  if (found == tests.end()) {
    tests.push_back(std::move(result));
  } else if (badness(result.status) > badness(found->status)) {
    *found = std::move(result);
  }
}

std::vector<TestResult> tests_in(const Json& report) {
  std::vector<TestResult> tests;
  for (const Json& category : report["test_categories"].items()) {
    for (const Json& test : category["tests"].items()) {
      const std::string name = name_of_test(category["category"].text(), test["name"].text());
      for (const Json& result : test["results"].items()) record(tests, name, judge_result(result));
      if (test["test_summary"]["status"]) record(tests, name, judge_result(test["test_summary"]));
    }
  }
  return tests;
}

}  // namespace

std::optional<std::vector<std::string>> dcgm_tests_of(std::string_view run) {
  std::vector<std::string> tests;
  if (const auto level = parse_integer(run)) {
    if (*level < 1 || *level > std::ssize(levels)) return std::nullopt;
    for (std::size_t index = 0; index < static_cast<std::size_t>(*level); ++index) {
      for (const std::string_view name : words_of(levels.at(index))) tests.emplace_back(name);
    }
    return tests;
  }
  for (const std::string_view name : split(run, ',')) {
    if (!is_made_of(name, "_")) return std::nullopt;
    tests.push_back(lower_case(name));
  }
  return tests;
}

std::string dcgm_command(std::string_view run) {
  return fmt::format("dcgmi diag -r {} -j", host::quote(run));
}

std::optional<std::vector<TestResult>> parse_dcgm(const io::CommandOutput& output,
                                                  const std::vector<std::string>& asked) {
  const std::string_view out = output.out;
  const Json document = Json::parse(out.substr(std::min(out.find('{'), out.size())));
  const Json report = document["DCGM Diagnostic"] ? document["DCGM Diagnostic"] : document["DCGM GPU Diagnostic"];
  std::string why_not = printable(report["runtime_error"].text(), 500);
  if (!report) {
    if (std::ranges::count(could_not_run, output.status) == 0) return std::nullopt;
    why_not = fmt::format("dcgmi exited with {}: {}", output.status, printable(trim(output.err + output.out), 300));
  }

  std::vector<TestResult> tests = tests_in(report);
  std::erase_if(tests, [&](const TestResult& test) {
    return test.status == not_run && std::ranges::count(asked, test.name) == 0;
  });
  for (const std::string& name : asked) {
    if (std::ranges::count(tests, name, &TestResult::name) > 0) continue;
    tests.push_back({name, not_run, why_not.empty() ? "DCGM did not report it" : why_not});
  }
  const auto any = [&](TestResult::Status status) {
    return std::ranges::count(tests, status, &TestResult::status) > 0;
  };
  const std::string exit = fmt::format("dcgmi exited with {} {}", output.status, why_not);
  if ((output.status == test_failed || output.status == isolate_gpu) && !any(failed) && why_not.empty()) {
    tests.push_back({"dcgmi", failed, std::string{trim(exit)}});
  } else if ((output.status != 0 || !why_not.empty()) && !any(failed) && !any(not_run)) {
    tests.push_back({"dcgmi", not_run, std::string{trim(exit)}});
  }
  return tests;
}

}  // namespace podwave::adapters::nvidia
