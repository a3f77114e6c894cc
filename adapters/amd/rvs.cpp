#include "adapters/amd/rvs.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "adapters/access/failed.hpp"
#include "adapters/access/parsing.hpp"
#include "adapters/host/shell.hpp"
#include "plans/base/enum_names.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::amd {
namespace {

constexpr auto own_keys = words("name", "module", "device", "device_index", "deviceid", "parallel", "count", "wait",
                                "duration", "target_power");

std::string without_colours(std::string_view text) {
  std::string plain;
  for (auto at = text.find("\x1b["); at != std::string_view::npos; at = text.find("\x1b[")) {
    plain += text.substr(0, at);
    text.remove_prefix(std::min(text.find('m', at), text.size() - 1) + 1);
  }
  return plain.append(text);
}

/// RVS's own id, from "[GPU::  1590]".
std::string gpu_in(std::string_view line) {
  constexpr std::string_view mark = "[GPU::";
  const auto start = line.find(mark);
  if (start == std::string_view::npos) return {};
  line.remove_prefix(start + mark.size());
  return printable(trim(line.substr(0, line.find(']'))), 20);
}

}  // namespace

std::vector<std::string> rvs_configuration(int watts, Duration length, std::string_view workload) {
  std::map<std::string, std::string, std::less<>> keys{
      {"module", "iet"},
      {"device", "all"},
      {"parallel", "true"},
      {"duration", std::to_string(std::chrono::ceil<std::chrono::milliseconds>(length).count())},
      {"target_power", std::to_string(watts)},
      {"tolerance", "0.1"},
      {"ramp_interval", "1000"},
      {"sample_interval", "5000"},
      {"log_interval", "5000"}};
  for (const std::string_view pair : words_of(workload)) {
    const auto halves = split(pair, '=');
    if (halves.size() != 2 || !is_made_of(halves[0], "_") || !is_made_of(halves[1], "_.-")) {
      refuse(fmt::format("the profile's `workload` must be words such as wg_count=256, not \"{}\"", pair));
    }
    if (std::ranges::count(own_keys, halves[0]) > 0)
      refuse(fmt::format("the profile's `workload` may not set {}", halves[0]));
    keys[std::string{halves[0]}] = halves[1];
  }
  std::vector<std::string> lines{"actions:", "- name: podwave"};
  for (const auto& [key, value] : keys) lines.push_back(fmt::format("  {}: {}", key, value));
  return lines;
}

std::optional<TestResult> parse_rvs(const io::CommandOutput& output, std::size_t gpus) {
  using enum TestResult::Status;
  const std::string text = without_colours(output.out + '\n' + output.err);
  std::set<std::string> judged;
  std::vector<std::string> failures;
  std::string error;
  bool has_begun = false;
  bool summary_fails = false;
  for (const std::string_view line : split(text, '\n')) {
    const auto cells = words_of(line);
    if (cells.size() < 2) continue;
    const std::string gpu = gpu_in(line);
    has_begun = has_begun || !gpu.empty();
    if (error.empty() && contains(line, "RVS-ERROR")) error = printable(trim(line), 300);
    const std::string_view label = cells[cells.size() - 2];
    summary_fails = summary_fails || (cells.front() == "|" && label == "FAIL");
    if (gpu.empty() || (label != "pass:" && label != "met:")) continue;
    judged.insert(gpu);
    if (cells.back() != "TRUE") failures.push_back(fmt::format("its GPU {} missed the target", gpu));
  }
  // Before any GPU has worked, an error is about the configuration or the installation.
  if (!error.empty()) return TestResult{"RVS", has_begun ? failed : not_run, error};
  if (summary_fails && failures.empty()) failures.emplace_back("its summary says FAIL");
  if (!failures.empty()) return TestResult{"RVS", failed, join(failures)};
  if (!has_begun && output.status == 0) return std::nullopt;
  if (output.status != 0) return TestResult{"RVS", not_run, host::describe(output)};
  if (judged.size() < gpus)
    return TestResult{"RVS", not_run, fmt::format("it judged {} of {} GPUs", judged.size(), gpus)};
  return TestResult{"RVS", passed};
}

}  // namespace podwave::adapters::amd
