#include "cli/app/package_fit.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "cli/app/plan_trimming.hpp"
#include "cli/render/layout.hpp"
#include "plans/package/fit.hpp"

namespace podwave::cli {
namespace {

/// Devices that make the same changes, and number their parts alike, are judged as one.
struct Group {
  const Profile* profile = nullptr;
  const Observation* seen = nullptr;
  std::vector<ChangeId> changes;
  std::vector<std::string_view> devices;
};

std::vector<Group> group_devices(const Plan& plan, const Fleet& fleet, const Observations& observations) {
  using Likeness = std::tuple<const std::vector<ChangeId>&, const decltype(Observation::software_ids)&>;
  static const Observation unread;
  std::map<Likeness, std::size_t> positions;
  std::vector<Group> groups;
  for (const PlannedPod& pod : plan.pods) {
    for (const PlannedDevice& device : pod.devices) {
      if (device.changes.empty()) continue;
      const auto found = observations.find(fleet.find_device(device.name).value());
      const Observation& seen = found == observations.end() ? unread : found->second;
      const auto [at, is_new] = positions.try_emplace(Likeness{device.changes, seen.software_ids}, groups.size());
      if (is_new) groups.push_back({&plan.profile_of(pod), &seen, device.changes, {}});
      groups[at->second].devices.emplace_back(device.name);
    }
  }
  return groups;
}

void assume_installed(const Target& target, Inventory& inventory) {
  for (const Expectation& expectation : target.expect) {
    for (const auto* entry : entries_matching(expectation.pattern, inventory)) {
      const auto is_running = [&](const std::string& one) { return same_version(one, entry->second.value_or("")); };
      if (std::ranges::none_of(expectation.versions, is_running))
        inventory[entry->first] = expectation.versions.front();
    }
  }
}

class PackageJudge {
 public:
  explicit PackageJudge(const Plan& plan) : plan_(plan) {}

  void judge(Group group) {
    std::ranges::stable_sort(group.changes, {}, [&](ChangeId change) { return plan_.changes[change.index()].leg; });
    Observation seen = *group.seen;
    for (const ChangeId change : group.changes) {
      judge(plan_.target_of(change), group, seen);
      assume_installed(plan_.target_of(change), seen.inventory);
      if (const Target* way_back = plan_.way_back_of(change)) judge(*way_back, group, seen);
    }
  }

  /// As if the group had come to run the spare change's way back. Returns the first error.
  std::optional<std::string> judge_spare(ChangeId spare, const Group& group) {
    Observation seen = *group.seen;
    const Target& old = *plan_.way_back_of(spare);
    assume_installed(old, seen.inventory);
    for (const Target* target : {&plan_.target_of(spare), &old}) {
      if (const pldm::Fit fit = fit_of(*target, group, seen); !fit.errors.empty())
        return fmt::format("{} {}", target->image.value().file.filename().string(), fit.errors.front());
      assume_installed(*target, seen.inventory);
    }
    return std::nullopt;
  }

  [[nodiscard]] Lines errors() const { return lines_of(errors_, Tone::plain); }
  [[nodiscard]] Lines doubts() const { return lines_of(doubts_, Tone::warning); }

 private:
  using DevicesByText = std::map<std::string, std::set<std::string_view>>;

  static Lines lines_of(const DevicesByText& found, Tone tone) {
    Lines lines;
    for (const auto& [text, devices] : found)
      lines.push_back({fmt::format("  {} ({})", text, brief_names({devices.begin(), devices.end()})), tone});
    return shortened(std::move(lines));
  }

  pldm::Fit fit_of(const Target& target, const Group& group, const Observation& seen) {
    if (!target.image) return {};
    const std::filesystem::path& file = target.image->file;
    auto read = packages_.find(file);
    if (read == packages_.end()) read = packages_.emplace(file, pldm::read_package(file)).first;
    return pldm::judge_fit(read->second, target, *group.profile, seen);
  }

  void judge(const Target& target, const Group& group, const Observation& seen) {
    if (!target.image) return;
    const std::filesystem::path& file = target.image->file;
    const pldm::Fit fit = fit_of(target, group, seen);
    const auto note = [&](const std::vector<std::string>& texts, DevicesByText& found) {
      for (const std::string& text : texts) {
        found[fmt::format("{} of {}: {} {}", target.component, target.release, file.filename().string(), text)].insert(
            group.devices.begin(), group.devices.end());
      }
    };
    note(fit.errors, errors_);
    note(fit.doubts, doubts_);
  }

  const Plan& plan_;
  std::map<std::filesystem::path, Result<pldm::Package, pldm::Flaw>> packages_;
  DevicesByText errors_;
  DevicesByText doubts_;
};

}  // namespace

void require_fitting_packages(const Plan& plan, const Fleet& fleet, const Observations& observations,
                              const Console& console) {
  PackageJudge packages{plan};
  for (Group& group : group_devices(plan, fleet, observations)) packages.judge(std::move(group));
  if (const Lines errors = packages.errors(); !errors.empty()) {
    throw InputError{as_message("these packages cannot be used:", errors,
                                "`podwave release inspect FILE` shows what a package holds.")};
  }
  if (const Lines doubts = packages.doubts(); !doubts.empty()) {
    console.say("Only the versions that are read back after the update will show whether these are right:",
                Tone::warning);
    console.say(doubts);
  }
}

void drop_unfit_spares(Plan& plan, const Fleet& fleet, const Observations& observations, const Console& console) {
  PackageJudge packages{plan};
  const std::vector<Group> groups = group_devices(plan, fleet, observations);
  const auto why_unfit = [&](ChangeId spare) -> std::optional<std::string> {
    const auto has_same_goal = [&](ChangeId own) {
      return plan.changes[own.index()].target == plan.changes[spare.index()].target;
    };
    for (const Group& group : groups) {
      if (std::ranges::none_of(group.changes, has_same_goal)) continue;
      if (auto error = packages.judge_spare(spare, group)) return error;
    }
    return std::nullopt;
  };
  drop_spare_changes(plan, why_unfit, console);
}

}  // namespace podwave::cli
