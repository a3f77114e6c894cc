#include <algorithm>

#include <fmt/core.h>

#include "plans/base/text.hpp"
#include "plans/import/merge_parts.hpp"

// A pod that is split or joined by mistake has its switches updated under another pod's jobs. So a group goes by the
// devices that it shares with a pod before it goes by its name, and what is doubtful is refused.
namespace podwave::importing {
namespace {

/// Whether a pod of the device's platform is one server, whatever it is grouped with.
bool stands_alone(const Arrival& arrival, const Merging& merging) {
  std::string platform = arrival.row[Column::platform];
  if (platform.empty() && arrival.known != nullptr) platform = merging.index.pod_of(*arrival.known).platform;
  if (platform.empty()) platform = merging.mapping.default_for(Column::platform, arrival.row);
  const Profile* profile = merging.profile(platform);
  // One that is misspelt is reported once there is a pod to report it of.
  if (profile == nullptr) return !platform.empty();
  return profile->roles.size() == 1 && profile->roles.front().count == 1;
}

/// A block is an NVLink domain. A rack or a leaf switch only hints at one, so it moves no device that is where it was.
bool follows_group(const Arrival& arrival, const Group& group) {
  if (arrival.known == nullptr || group.kind == Group::Kind::block) return true;
  const bool had_rack = arrival.former != nullptr && !(*arrival.former)[Column::rack].empty();
  return had_rack && !equal_ignoring_case(arrival.row[Column::rack], arrival.known->rack);
}

struct Gathering {
  std::vector<Arrival*> undecided;
  /// How many of its devices each pod has.
  std::map<std::string, std::size_t> shares;
  std::size_t known = 0;
  std::string pod;
};

class GroupPlacer {
 public:
  GroupPlacer(const std::vector<Group>& groups, const Merging& merging)
      : groups_(groups), merging_(merging), gatherings_(groups.size()) {}

  void add(Arrival& arrival) {
    Gathering& gathering = gatherings_[*arrival.row.group];
    std::string pod = arrival.row[Column::pod];
    if (pod.empty()) gathering.undecided.push_back(&arrival);
    if (pod.empty() && arrival.known != nullptr && groups_[*arrival.row.group].kind == Group::Kind::block) {
      pod = merging_.index.pod_of(*arrival.known).name;
    }
    if (pod.empty()) return;
    ++gathering.shares[pod];
    ++gathering.known;
  }

  void place() {
    for (const auto pass : {&GroupPlacer::by_members, &GroupPlacer::by_name}) {
      for (std::size_t at = 0; at < groups_.size(); ++at) {
        if (gatherings_[at].pod.empty()) (this->*pass)(groups_[at], gatherings_[at]);
      }
    }
    for (std::size_t at = 0; at < groups_.size(); ++at) {
      Gathering& gathering = gatherings_[at];
      for (Arrival* arrival : gathering.undecided) {
        arrival->row[Column::pod] = gathering.pod;
        arrival->is_placed_by_group = true;
        if (gathering.pod.empty())
          merging_.findings.errors[doubt_about(groups_[at], gathering)].push_back(arrival->name());
      }
    }
  }

 private:
  /// Where most of a rack's devices turn up in one other rack, the rack has a new name and nothing has moved.
  void count_renamed_racks(Gathering& gathering) const {
    std::map<std::pair<const Pod*, std::string>, std::ptrdiff_t> comers;
    for (const Arrival* arrival : gathering.undecided) {
      if (arrival->known != nullptr) ++comers[{&merging_.index.pod_of(*arrival->known), arrival->known->rack}];
    }
    for (const auto& [place, count] : comers) {
      const auto rack_of = [&](DeviceId id) { return merging_.fleet[id].rack; };
      if (count * 2 <= std::ranges::count(place.first->devices, place.second, rack_of)) continue;
      ++gathering.shares[place.first->name];
      ++gathering.known;
    }
  }

  void by_members(const Group& group, Gathering& gathering) {
    if (group.kind == Group::Kind::rack && gathering.known == 0) count_renamed_racks(gathering);
    for (const auto& [name, share] : gathering.shares) {
      const bool is_the_pod = group.kind == Group::Kind::block
                                  ? share * 2 > gathering.known && share * 2 > compute_trays_of(name)
                                  : share == gathering.known;
      if (!is_the_pod) continue;
      gathering.pod = name;
      taken_.insert(lower_case(name));
    }
  }

  void by_name(const Group& group, Gathering& gathering) {
    if (gathering.undecided.empty() || (group.kind != Group::Kind::block && gathering.known > 0)) return;
    const Pod* namesake = merging_.index.pod(group.name);
    // Blocks that are smaller than their pod, where no block is the pod.
    if (namesake == nullptr && gathering.shares.size() == 1 && !is_claimed(gathering.shares.begin()->first)) {
      gathering.pod = gathering.shares.begin()->first;
      return;
    }
    if (namesake != nullptr && !merging_.scheduler.empty() && namesake->scheduler != merging_.scheduler) return;
    if (taken_.insert(lower_case(group.name)).second) gathering.pod = namesake != nullptr ? namesake->name : group.name;
  }

  [[nodiscard]] std::size_t compute_trays_of(const std::string& name) const {
    return merging_.index.count(*merging_.index.pod(name), Role::compute);
  }

  bool is_claimed(const std::string& pod) {
    if (group_names_.empty()) {
      for (const Group& group : groups_) group_names_.insert(lower_case(group.name));
    }
    return taken_.contains(lower_case(pod)) || group_names_.contains(lower_case(pod));
  }

  static std::string doubt_about(const Group& group, const Gathering& gathering) {
    const bool is_mixed = group.kind != Group::Kind::block && gathering.shares.size() > 1;
    return fmt::format("the {} {} {}, so the pod is not known; give --pod", name_of(group.kind), group.name,
                       is_mixed ? "has devices of several pods" : "has the name of a pod of other devices");
  }

  const std::vector<Group>& groups_;
  const Merging& merging_;
  std::vector<Gathering> gatherings_;
  /// These are in lower case.
  std::set<std::string> taken_;
  std::set<std::string> group_names_;
};

/// Empty if only its group can tell.
std::string own_pod(const Arrival& arrival, const std::vector<Group>& groups, const Merging& merging) {
  const Row& row = arrival.row;
  if (!row[Column::pod].empty()) return row[Column::pod];
  std::string old = arrival.known != nullptr ? merging.index.pod_of(*arrival.known).name : "";
  if (merging.mapping.has_default(Column::pod)) {
    if (arrival.known != nullptr && arrival.former == nullptr) return old;
    return merging.old_or_default(name_of(Column::pod), old, merging.mapping.default_for(Column::pod, row),
                                  arrival.name());
  }
  if (stands_alone(arrival, merging)) return old.empty() ? arrival.name() : old;
  return row.group && follows_group(arrival, groups[*row.group]) ? "" : old;
}

}  // namespace

void choose_pods(std::vector<Arrival>& arrivals, const std::vector<Group>& groups, const Merging& merging) {
  GroupPlacer placer{groups, merging};
  std::unordered_map<std::string, std::string> new_spellings;
  for (Arrival& arrival : arrivals) {
    std::string& pod = arrival.row[Column::pod];
    pod = own_pod(arrival, groups, merging);
    if (!pod.empty()) {
      const Pod* existing = merging.index.pod(pod);
      pod = existing != nullptr ? existing->name : new_spellings.try_emplace(lower_case(pod), pod).first->second;
    }
    if (arrival.row.group && !merging.mapping.has_default(Column::pod) && !stands_alone(arrival, merging)) {
      placer.add(arrival);
    } else if (pod.empty()) {
      merging.findings.errors["no pod is known; give --pod, or --column pod=..."].push_back(arrival.name());
    }
  }
  placer.place();
  std::erase_if(arrivals, [](const Arrival& arrival) { return arrival.row[Column::pod].empty(); });
}

}  // namespace podwave::importing
