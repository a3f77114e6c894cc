#include "adapters/amd/agfhc.hpp"

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/amd/printout.hpp"
#include "adapters/host/jobs.hpp"
#include "adapters/host/quoting.hpp"
#include "orchestrator/gates/waiver.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::amd {
namespace {

using namespace std::chrono_literals;
using enum TestResult::Status;

constexpr std::string_view usual_program = "/opt/amd/agfhc/agfhc";
constexpr const char* test_name = "AGFHC";

}  // namespace

TestResult parse_agfhc(const io::CommandOutput& output, std::string_view results) {
  const Json summary = Json::parse(results);
  const auto failures = find_field(summary, {"total_failed"}).integer();
  const std::string overall = lower_case(find_field(summary, {"overall_result"}).text());
  const std::string said = output.out + output.err;
  if (failures > 0)
    return {test_name, failed, fmt::format("{} of its tests failed ({})", *failures, host::describe(output))};
  if (overall.starts_with("fail")) return {test_name, failed, host::describe(output)};
  // Its failure codes are not public, so one that comes without a failed test may as well be a bad recipe.
  if (output.status != 0 || !contains(said, "return code AGFHC_SUCCESS"))
    return {test_name, not_run, host::describe(output)};
  if (failures != 0 && !overall.starts_with("pass")) return {test_name, not_run, "its results.json gives no result"};
  return {test_name, passed};
}

io::Task<TestResult> run_agfhc(Attempt& attempt, Reader& reader) {
  const std::string use = attempt.setting("agfhc", "auto");
  if (use != "auto" && use != "required" && use != "none") refuse_setting("agfhc", "auto, required or none", use);
  const std::string recipe = attempt.setting("recipe", "all_lvl1");
  if (!is_made_of(recipe, "_")) refuse_setting("recipe", "a name such as all_lvl1", recipe);
  if (use == "none") co_return waived(test_name, "the profile leaves AGFHC out");

  const std::string program = host::quote(attempt.setting("agfhc_program", usual_program));
  host::JobRunner runner{attempt};
  const std::string folder = host::quote(runner.job().folder() + "/agfhc");
  const std::string command = fmt::format("{} -r {} --simple-output -o {}", program, recipe, folder);
  auto output = co_await runner.earlier_result();
  if (!output) {
    const io::CommandOutput found = co_await reader.run("sh -c " + host::quote("command -v " + program));
    if (found.status != 0 && use == "auto") co_return waived(test_name, "AGFHC is not installed");
    if (found.status != 0) refuse(fmt::format("the profile requires AGFHC, and the host has no {}", program));
    const std::string script =
        fmt::format("mkdir {} && {}", folder, host::time_limited(attempt.action().allowed, command, 30s));
    output = co_await runner.run("run agfhc -r " + recipe, script);
  }
  reader.transcript.add(command, *output);
  // Some releases put it in a folder of its own.
  const io::CommandOutput results = co_await reader.run(
      "sh -c " + host::quote(fmt::format("cat {0}/results.json 2>/dev/null || cat {0}/*/results.json", folder)));
  co_return parse_agfhc(*output, results.out);
}

std::vector<std::string> agfhc_tools(std::string_view use, std::string_view program) {
  if (use != "required") return {};
  return {std::string{program.empty() ? usual_program : program}};
}

}  // namespace podwave::adapters::amd
