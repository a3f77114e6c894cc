#include <algorithm>

#include <fmt/core.h>

#include "plans/base/text.hpp"
#include "plans/import/merge_parts.hpp"

namespace podwave::importing {
namespace {

class Assembler {
 public:
  Assembler(const Listing& table, const Merging& merging) : table_(table), merging_(merging) {}

  std::vector<Row> rows(std::vector<Arrival> arrivals, const std::set<const Row*>& set_aside) {
    std::vector<Arrival*> by_row(table_.rows.size());
    for (Arrival& arrival : arrivals) {
      if (arrival.former != nullptr) by_row[static_cast<std::size_t>(arrival.former - table_.rows.data())] = &arrival;
      if (arrival.is_placed_by_group && is_new_to_its_pod(arrival)) concluded_.insert(arrival.row[Column::pod]);
    }
    std::vector<Row> all;
    all.reserve(table_.rows.size() + arrivals.size());
    // Compute trays first, since what is not spoken of goes where they go. That holds for an empty slot too.
    for (const bool wants_leaders : {true, false}) {
      for (std::size_t at = 0; at < table_.rows.size(); ++at) {
        const Row& former = table_.rows[at];
        const Device& device = *merging_.index.device(former[Column::name]);
        if (leads(device, by_row[at]) != wants_leaders) continue;
        auto row = next_row(device, by_row[at], set_aside.contains(&former));
        if (wants_leaders) note_fate(device, row);
        if (row) all.push_back(std::move(*row));
      }
    }
    for (Arrival& arrival : arrivals) {
      if (arrival.former != nullptr) continue;
      arrival.row.others.clear();
      all.push_back(std::move(arrival.row));
    }
    return all;
  }

  /// Refuses pods that cannot be NVLink domains.
  void check(const std::vector<Row>& rows) const {
    std::map<std::string, std::map<std::string, int>> counts;
    std::map<std::string, std::string> platforms;
    for (const Row& row : rows) {
      ++counts[row[Column::pod]][row[Column::role]];
      platforms.try_emplace(row[Column::pod], row[Column::platform]);
    }
    for (const std::string& pod : concluded_) {
      const Profile* profile = merging_.profile(platforms[pod]);
      if (profile == nullptr) continue;
      for (const RoleSpec& spec : profile->roles) {
        const int count = counts[pod][std::string{name_of(spec.role)}];
        if (spec.role == Role::power || count * 2 < spec.count * 3) continue;
        merging_.findings
            .errors[fmt::format("with {} {} trays where a {} has {}, it cannot be one pod; give --pod", count,
                                name_of(spec.role), profile->name, spec.count)]
            .push_back(pod);
      }
    }
  }

 private:
  [[nodiscard]] bool is_new_to_its_pod(const Arrival& arrival) const {
    return arrival.known == nullptr || merging_.index.pod_of(*arrival.known).name != arrival.row[Column::pod];
  }

  /// A topology has only its own scheduler's nodes, and need not have those without GPUs.
  [[nodiscard]] bool is_in_reach(const Device& device) const {
    return merging_.scheduler.empty() ||
           (device.gpus > 0 && merging_.index.pod_of(device).scheduler == merging_.scheduler);
  }

  static bool leads(const Device& device, const Arrival* arrival) {
    return device.role == Role::compute && (arrival != nullptr || device.state != HardwareState::absent);
  }

  /// Nothing if it is pruned.
  std::optional<Row> next_row(const Device& device, Arrival* arrival, bool is_set_aside) {
    const Row& former = *merging_.index.row_of(device);
    const Pod& pod = merging_.index.pod_of(device);
    if (is_in_reach(device)) ++merging_.findings.in_reach;
    if (arrival != nullptr) {
      arrival->row.others = former.others;
      return std::move(arrival->row);
    }
    if (is_in_reach(device) && !is_set_aside) {
      merging_.findings.lacking.push_back(device.name);
      if (merging_.prunes) return std::nullopt;
    }
    Row row = former;
    row[Column::role] = name_of(device.role);
    row[Column::pod] = pod.name;
    const auto fate = fates_.find(&pod);
    if (leads(device, arrival) || fate == fates_.end()) return row;
    const auto& destinations = fate->second;
    if (destinations.empty() && !is_set_aside) return std::nullopt;
    if (destinations.size() == 1) row[Column::pod] = *destinations.begin();
    return row;
  }

  void note_fate(const Device& device, const std::optional<Row>& row) {
    if (row && equal_ignoring_case((*row)[Column::state], name_of(HardwareState::absent))) return;
    auto& destinations = fates_[&merging_.index.pod_of(device)];
    if (row) destinations.insert((*row)[Column::pod]);
  }

  const Listing& table_;
  const Merging& merging_;
  /// The pods in which a former pod's compute trays end up, but for absent ones: none if all are pruned.
  std::map<const Pod*, std::set<std::string>> fates_;
  /// The pods that gain devices by our own conclusion.
  std::set<std::string> concluded_;
};

/// Pods and devices keep their order, which a policy may go by. What is new comes last.
std::vector<Row> in_order(std::vector<Row> rows, const Fleet& fleet) {
  std::unordered_map<std::string_view, std::size_t> new_pods;
  std::vector<std::array<std::size_t, 3>> keys;
  keys.reserve(rows.size());
  for (const Row& row : rows) {
    const auto pod = fleet.find_pod(row[Column::pod]);
    const auto device = fleet.find_device(row[Column::name]);
    keys.push_back({pod ? pod->index()
                        : fleet.pods().size() + new_pods.try_emplace(row[Column::pod], new_pods.size()).first->second,
                    device ? device->index() : fleet.devices().size(), keys.size()});
  }
  std::ranges::sort(keys);
  std::vector<Row> sorted;
  sorted.reserve(rows.size());
  for (const auto& key : keys) sorted.push_back(std::move(rows[key.back()]));
  return sorted;
}

}  // namespace

std::vector<Row> assemble(const Listing& table, std::vector<Arrival> arrivals, const std::set<const Row*>& set_aside,
                          const std::map<std::string, PodFacts>& pods, const Merging& merging) {
  Assembler assembler{table, merging};
  std::vector<Row> rows = in_order(assembler.rows(std::move(arrivals), set_aside), merging.fleet);
  for (Row& row : rows) {
    if (const auto settled = pods.find(row[Column::pod]); settled != pods.end()) {
      settled->second.write_into(row);
    } else {
      facts_of(*merging.index.pod(row[Column::pod]), merging.fleet).write_into(row);
    }
  }
  assembler.check(rows);
  return rows;
}

}  // namespace podwave::importing
