#include <algorithm>

#include <boost/json/value.hpp>
#include <fcntl.h>
#include <fmt/core.h>

#include "cli/app/planning.hpp"
#include "cli/commands/release.hpp"
#include "cli/render/json_values.hpp"
#include "cli/render/layout.hpp"
#include "plans/base/files.hpp"
#include "plans/base/text.hpp"
#include "plans/package/draft.hpp"
#include "plans/variants.hpp"

namespace podwave::cli {
namespace {

namespace fs = std::filesystem;
namespace json = boost::json;
using pldm::Draft;

[[noreturn]] void refuse_to_replace(const fs::path& file) {
  throw InputError{fmt::format("{} is there already; name another file", file.string())};
}

void write_new_file(const fs::path& file, std::string_view text) {
  std::error_code ignored;  // write_file reports the cause
  fs::create_directories(file.parent_path(), ignored);
  const podwave::Descriptor claim{open(file.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)};
  if (!claim.is_open() && errno == EEXIST) refuse_to_replace(file);
  write_file(file, text);
}

std::vector<pldm::SeenDevice> seen_of(const Fleet& fleet, const Observations& observations, const Profile& profile) {
  std::vector<pldm::SeenDevice> devices;
  for (const auto& [id, seen] : observations) {
    if (fleet[fleet[id].pod].platform == profile.name) devices.push_back({fleet[id].name, fleet[id].role, &seen});
  }
  return devices;
}

/// Hardware that is out of service may run anything.
Observations read_pods(Site& site, const ReleaseNewOptions& options, const Console& console) {
  const Fleet& fleet = site.fleet();
  const Quarantined quarantined = site.quarantined();
  auto devices = select_devices(fleet, {.pods = options.pods});
  std::erase_if(devices, [&](DeviceId id) {
    return fleet[id].state != HardwareState::active || quarantined.devices.contains(id) ||
           quarantined.pods.contains(fleet[id].pod);
  });
  for (const PodId pod : select_pods(fleet, {.pods = options.pods})) {
    if (std::ranges::none_of(fleet[pod].devices, [&](DeviceId id) { return std::ranges::binary_search(devices, id); }))
      throw InputError{fmt::format("{} is out of service, so it is no reference", fleet[pod].name)};
  }
  if (!options.no_scan) {
    Observations observations = scan_and_record(site, *make_scanning_world(site), devices, console);
    require_read(fleet, observations, "no draft was written");
    return observations;
  }
  Observations observations = site.last_seen(devices);
  std::vector<std::string> unseen;
  for (const DeviceId id : devices) {
    if (!observations.contains(id)) unseen.push_back(fleet[id].name);
  }
  if (unseen.empty()) return observations;
  throw InputError{fmt::format("no scan has read {}; leave out --no-scan", brief_names(std::move(unseen)))};
}

/// The platform's first pod that a scan has read.
Observations last_seen_pod(Site& site, const Profile& profile) {
  if (!site.has_history()) return {};
  for (const Pod& pod : site.fleet().pods()) {
    if (pod.platform != profile.name) continue;
    if (Observations seen = site.last_seen(pod.devices); !seen.empty()) return seen;
  }
  return {};
}

std::vector<const Profile*> profiles_wanted(const Profiles& profiles, std::vector<std::string> names,
                                            const Site* site) {
  if (names.empty() && site != nullptr) {
    for (const Pod& pod : site->fleet().pods()) {
      if (std::ranges::count(names, pod.platform) == 0) names.push_back(pod.platform);
    }
    if (names.size() > 1) throw InputError{fmt::format("say with --platform which it is for: {}", join(names))};
  }
  if (names.empty()) throw InputError{"say with --platform which it is for; `podwave platforms` lists them"};
  std::vector<const Profile*> wanted;
  for (const std::string& name : names) {
    const Profile* profile = &profile_named(profiles, name);
    if (std::ranges::count(wanted, profile) == 0) wanted.push_back(profile);
  }
  return wanted;
}

json::object draft_json(const Draft& draft, const std::string& file, const Problems& problems) {
  json::array components;
  for (const pldm::DraftPlatform& platform : draft.platforms) {
    for (const pldm::DraftTarget& target : platform.targets) {
      json::value image;
      if (target.image != nullptr) image = printable(target.image->file.string());
      components.push_back(json::object{{"platform", platform.profile->name},
                                        {"component", target.component->name},
                                        {"match", traits_json(target.match)},
                                        {"image", std::move(image)}});
    }
  }
  json::array unplaced;
  for (const pldm::FoundImage* image : draft.unplaced()) {
    unplaced.push_back(json::object{
        {"file", printable(image->file.string())}, {"sha256", image->sha256}, {"flaw", or_null(image->flaw)}});
  }
  json::array open;
  for (const Problem& problem : problems) {
    open.push_back(json::object{
        {"file", printable(problem.file)}, {"line", problem.line}, {"message", printable(problem.message)}});
  }
  return {{"file", printable(file)},
          {"name", printable(draft.name)},
          {"components", std::move(components)},
          {"unplaced", std::move(unplaced)},
          {"problems", std::move(open)}};
}

Lines describe(const Draft& draft, const std::string& file, const Problems& problems) {
  Lines lines;
  for (const pldm::DraftPlatform& platform : draft.platforms) {
    Table table;
    for (const pldm::DraftTarget& target : platform.targets) {
      std::string source = target.image == nullptr ? "" : target.image->file.filename().string();
      if (!target.packages.empty()) source = count_of(target.packages.size(), "package");
      const bool is_open = source.empty() && target.component->source != Component::Source::command;
      const std::string version = target.expect.empty() ? "" : join(target.expect.front().versions, " or ");
      const std::string variant = target.match.empty() ? "" : fmt::format(" ({})", describe_match(target.match));
      table.add({target.component->name + variant, version, is_open ? "(to fill in)" : source},
                is_open ? Tone::warning : Tone::plain);
    }
    if (platform.targets.empty()) table.add({"nothing could be placed"}, Tone::warning);
    lines.push_back({platform.profile->name + ':', Tone::strong});
    append(lines, table.lines());
  }
  Lines unplaced;
  for (const pldm::FoundImage* image : draft.unplaced()) {
    const Line line{fmt::format("  {}", trim(fmt::format("{} {}", image->file.string(), image->flaw))),
                    image->flaw.empty() ? Tone::plain : Tone::bad};
    unplaced.insert(image->flaw.empty() ? unplaced.end() : unplaced.begin(), line);
  }
  if (!unplaced.empty()) lines.push_back({"Not placed, and listed at the draft's end:", Tone::strong});
  append(lines, shortened(std::move(unplaced)));
  if (has_errors(problems)) {
    lines.push_back({fmt::format("Wrote {0}, with {1} open. To list them: podwave check {0}", file,
                                 count_of(problems.size(), "point")),
                     Tone::warning});
  } else {
    lines.push_back({fmt::format("Wrote {0}. Read it through, then: podwave plan {0}", file), Tone::good});
  }
  return lines;
}

}  // namespace

ExitCode run_release_new(const ReleaseNewOptions& options, const Console& console) {
  const fs::path file = options.file;
  const bool reads_pods = !options.pods.empty();
  if (!reads_pods && options.from.empty()) throw InputError{"say what to draft from: --from DIR, --pod NAME, or both"};
  if (fs::exists(fs::symlink_status(file))) refuse_to_replace(file);
  if (!file.has_filename()) throw InputError{"name the file to write, such as releases/2026.03.yaml"};
  for (const std::string& earlier : options.previous) {
    if (!fs::is_regular_file(earlier)) throw InputError{fmt::format("--previous: there is no file {}", earlier)};
  }
  std::optional<Site> site;
  if (reads_pods || fs::exists(fleet_file))
    site.emplace(reads_pods && !options.no_scan ? NamedFiles::must_exist : NamedFiles::unchecked);
  const Profiles profiles = site ? site->profiles() : load_site_profiles();
  std::vector<std::string> names = options.platforms;
  if (reads_pods) {
    for (const PodId pod : select_pods(site->fleet(), {.pods = options.pods}))
      names.push_back(site->fleet()[pod].platform);
  }
  const auto wanted = profiles_wanted(profiles, std::move(names), site ? &*site : nullptr);
  const auto images = options.from.empty() ? std::vector<pldm::FoundImage>{} : pldm::find_images(options.from);

  Draft draft{options.name.empty() ? file.stem().string() : options.name,
              {options.previous.begin(), options.previous.end()},
              {},
              images};
  Observations seen = reads_pods ? read_pods(*site, options, console) : Observations{};
  for (const Profile* profile : wanted) {
    if (site && !reads_pods) seen = last_seen_pod(*site, *profile);
    const auto devices = site ? seen_of(site->fleet(), seen, *profile) : std::vector<pldm::SeenDevice>{};
    draft.platforms.push_back(reads_pods ? pldm::draft_from_devices(*profile, images, devices)
                                         : pldm::draft_from_packages(*profile, images, devices));
  }
  write_new_file(file, pldm::write_draft(draft, fs::absolute(file).parent_path()));

  Problems problems;
  load_release(file, profiles, NamedFiles::must_exist, problems);
  console.wants_json() ? console.result(draft_json(draft, options.file, problems))
                       : console.result(describe(draft, options.file, problems));
  return ExitCode::done;
}

}  // namespace podwave::cli
