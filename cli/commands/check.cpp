#include <algorithm>

#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "adapters/adapters.hpp"
#include "adapters/images/signatures.hpp"
#include "cli/app/site.hpp"
#include "cli/commands/commands.hpp"
#include "plans/bans.hpp"
#include "plans/base/files.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {
namespace {

namespace fs = std::filesystem;

struct Findings {
  Problems problems;
  std::size_t files = 0;
  std::size_t pods = 0;
  std::size_t devices = 0;
  std::size_t gpus = 0;
  /// Those of the last fleet file that was checked, or else the site's.
  std::optional<ReleaseKeys> keys;
};

std::vector<std::pair<fs::path, FileKind>> site_files() {
  require_site_folder();
  std::vector<std::pair<fs::path, FileKind>> files;
  files.emplace_back(fleet_file, FileKind::fleet);
  if (fs::exists(policy_file)) files.emplace_back(policy_file, FileKind::policy);
  for (const fs::path& release : site_release_files()) files.emplace_back(release, FileKind::release);
  return files;
}

void count_hardware(const Fleet& fleet, Findings& findings) {
  findings.pods += fleet.present_pods();
  for (const Device& device : fleet.devices()) {
    if (device.state == HardwareState::absent) continue;
    ++findings.devices;
    findings.gpus += static_cast<std::size_t>(device.gpus);
  }
}

void check_fleet(const fs::path& file, const Profiles& profiles, Findings& findings) {
  const Fleet fleet = load_fleet(file, profiles, NamedFiles::must_exist, findings.problems);
  count_hardware(fleet, findings);
  findings.keys.emplace(fleet.trust.release_keys, findings.problems);
}

void check_policy(const fs::path& file, const Profiles& profiles, Findings& findings) {
  Problems problems;
  const Policy policy = load_policy(file, problems);
  try {
    if (!has_errors(problems)) require_known_bans(profiles, policy);
  } catch (const InputError& mistake) {
    problems.push_back({.file = file.string(), .message = mistake.what()});
  }
  findings.problems.insert(findings.problems.end(), problems.begin(), problems.end());
}

void check_release(const fs::path& file, const Profiles& profiles, Findings& findings) {
  const Release release = load_release(file, profiles, NamedFiles::must_exist, findings.problems);
  if (!findings.keys && fs::exists(fleet_file)) {
    Problems not_asked_about;
    findings.keys.emplace(load_fleet(fleet_file, profiles, NamedFiles::unchecked, not_asked_about).trust.release_keys,
                          findings.problems);
  }
  if (findings.keys) findings.keys->check(release, findings.problems);
}

void check_file(const fs::path& file, FileKind kind, const Profiles& profiles, Findings& findings) {
  ++findings.files;
  switch (kind) {
    case FileKind::fleet:
      return check_fleet(file, profiles, findings);
    case FileKind::policy:
      return check_policy(file, profiles, findings);
    case FileKind::release:
      return check_release(file, profiles, findings);
    case FileKind::profile:
      parse_profile(read_file(file), file.string(), profiles, &known_operations(), findings.problems);
      return;
  }
}

/// A file that is reached twice, such as a release that is another's `previous`, is reported once.
void drop_repeats(Problems& problems) {
  std::set<std::string> seen;
  std::erase_if(problems, [&](const Problem& problem) { return !seen.insert(to_string(problem)).second; });
}

boost::json::object findings_json(const Findings& findings) {
  boost::json::array problems;
  for (const Problem& problem : findings.problems) {
    problems.push_back(boost::json::object{{"file", printable(problem.file)},
                                           {"line", problem.line},
                                           {"column", problem.column},
                                           {"severity", name_of(problem.severity)},
                                           {"message", printable(problem.message)}});
  }
  return {{"pods", findings.pods},
          {"devices", findings.devices},
          {"gpus", findings.gpus},
          {"problems", std::move(problems)}};
}

Lines describe(const Findings& findings) {
  Lines lines;
  std::size_t errors = 0;
  for (const Problem& problem : findings.problems) {
    const bool is_error = problem.severity == Problem::Severity::error;
    errors += is_error ? 1 : 0;
    lines.push_back({to_string(problem), is_error ? Tone::bad : Tone::warning});
  }
  std::string summary = fmt::format("Checked {}: {}, {}.", count_of(findings.files, "file"), count_of(errors, "error"),
                                    count_of(findings.problems.size() - errors, "warning"));
  if (errors == 0 && findings.pods > 0) {
    summary += fmt::format(" The fleet has {}, {} and {}.", count_of(findings.pods, "pod"),
                           count_of(findings.devices, "device"), count_of(findings.gpus, "GPU"));
  }
  lines.push_back({summary, errors == 0 ? Tone::good : Tone::strong});
  return lines;
}

}  // namespace

ExitCode run_check(const CheckOptions& options, const Console& console) {
  Findings findings;
  const Profiles profiles = load_profiles(profile_folder, &known_operations(), findings.problems);
  if (options.files.empty()) {
    for (const auto& [file, kind] : site_files()) check_file(file, kind, profiles, findings);
  }
  for (const std::string& file : options.files) check_file(file, kind_of_file(file), profiles, findings);
  drop_repeats(findings.problems);
  console.wants_json() ? console.result(findings_json(findings)) : console.result(describe(findings));
  return has_errors(findings.problems) ? ExitCode::bad_input : ExitCode::done;
}

}  // namespace podwave::cli
