#pragma once

#include <set>
#include <unordered_map>

#include "plans/import/merge.hpp"

// What the stages of a merge share.
namespace podwave::importing {

/// A device of the source, on its way into the table.
struct Arrival {
  Row row;
  /// Null for a new device.
  const Device* known = nullptr;
  /// Null too for one that is written in the fleet file itself.
  const Row* former = nullptr;
  /// Its pod is our conclusion from its group, and not the source's word.
  bool is_placed_by_group = false;

  [[nodiscard]] const std::string& name() const { return row[Column::name]; }
};

/// Finds the fleet's devices and pods by their names, in any letter case, and the table's rows by their devices.
class FleetIndex {
 public:
  FleetIndex(const Fleet& fleet, const Listing& table);

  /// These give null where there is none.
  [[nodiscard]] const Device* device(const std::string& name) const;
  [[nodiscard]] const Pod* pod(const std::string& name) const;
  [[nodiscard]] const Row* row_of(const Device& device) const;
  [[nodiscard]] const Pod& pod_of(const Device& device) const { return fleet_[device.pod]; }
  /// Whether it is in the fleet file itself.
  [[nodiscard]] bool is_handwritten(const Pod& pod) const;
  [[nodiscard]] std::size_t count(const Pod& pod, Role role) const;

 private:
  const Fleet& fleet_;
  std::unordered_map<std::string, const Device*> devices_;
  std::unordered_map<std::string, const Pod*> pods_;
  std::vector<const Row*> rows_;
};

struct Merging : MergeRules {
  const FleetIndex& index;
  Findings& findings;
  /// Whose nodes the source lists. Empty if it is not a scheduler's.
  std::string scheduler;

  /// By any of its names, in any letter case. Null if there is none.
  [[nodiscard]] const Profile* profile(std::string_view platform) const { return find_profile(profiles, platform); }
  /// Between the table's value and a default's, either of which may be empty.
  [[nodiscard]] std::string old_or_default(std::string_view column, const std::string& old, const std::string& given,
                                           const std::string& owner) const;
};

/// Finds each row's device. Drops the rows that cannot be a device of their own.
std::vector<Arrival> match(std::vector<Row> rows, const Merging& merging);
/// Fills in every arrival's pod, spelt as the fleet does, or reports why not.
void choose_pods(std::vector<Arrival>& arrivals, const std::vector<Group>& groups, const Merging& merging);
/// Drops the arrivals whose device or pod is in the fleet file itself, and reports where they disagree with it.
void set_aside_handwritten(std::vector<Arrival>& arrivals, const Merging& merging);

/// What a pod's rows have in common.
struct PodFacts {
  std::string platform;
  std::string scheduler;
  std::string pin;
  std::set<Label> labels;

  void write_into(Row& row) const;
};
PodFacts facts_of(const Pod& pod, const Fleet& fleet);
/// For each pod of the arrivals: the source's word, or else the table's, or else a default.
std::map<std::string, PodFacts> settle_pods(const std::vector<Arrival>& arrivals, const Merging& merging);

/// Puts the arrivals in place of their former rows, prunes, and keeps each pod's rows together.
std::vector<Row> assemble(const Listing& table, std::vector<Arrival> arrivals, const std::set<const Row*>& set_aside,
                          const std::map<std::string, PodFacts>& pods, const Merging& merging);

}  // namespace podwave::importing
