#pragma once

#include "db/roster.hpp"
#include "orchestrator/records.hpp"

namespace podwave::db {

/// A rollout that has begun.
struct RolloutEntry {
  RolloutId id;
  std::string name;
  std::string release;
  Purpose purpose{};
  RolloutState state{};
  std::string applied_by;

  [[nodiscard]] bool has_ended() const { return state > RolloutState::paused; }
};

struct RosterPod {
  std::string platform;
  std::size_t gpus = 0;
  HardwareState state{};
  Instant listed;
  /// When it was found gone from the fleet file.
  std::optional<Instant> dropped;
  std::vector<Label> labels;

  /// Its values of that label with commas between them, or empty.
  [[nodiscard]] std::string label(std::string_view key) const;
};

/// A quarantine, a hold or a stop that is in force.
struct KeptOut {
  std::string pod;
  /// Empty for the whole pod.
  std::string device;
  Instant since;
  /// Why, or by whom.
  std::string reason;
  /// Empty for a quarantine.
  std::optional<Restraint::Kind> restraint;

  [[nodiscard]] const std::string& name() const { return device.empty() ? pod : device; }
};

/// A database as it was at one moment, on a connection that cannot write. It needs no fleet file and reads no plan
/// whole, and no controller waits for it.
class History {
 public:
  /// Throws InputError if there is no such file.
  explicit History(const Location& location);

  [[nodiscard]] const SiteFacts& site() const { return site_; }
  /// The site's time, which stands still in a copy.
  [[nodiscard]] Instant now() const { return now_; }
  Connection& connection() { return connection_; }

  /// Oldest first.
  [[nodiscard]] const std::vector<RolloutEntry>& rollouts() const { return rollouts_; }
  /// Null if there is none, or it has not begun.
  [[nodiscard]] const RolloutEntry* find(std::optional<RolloutId> id) const;
  [[nodiscard]] std::string_view name_of(std::optional<RolloutId> id) const;
  /// Throws InputError if there is none.
  [[nodiscard]] const RolloutEntry& named(const std::string& name) const;
  /// Its plan is only an outline.
  RolloutSnapshot snapshot(RolloutId id);
  /// The one named; else those that are unfinished; else the latest; else none.
  std::vector<RolloutSnapshot> current(const std::string& name = {});
  /// Those that are unfinished, and the latest update, whose halt must stay in sight.
  [[nodiscard]] std::vector<RolloutId> in_sight() const;

  /// By name, with those that have left the fleet.
  const std::map<std::string, RosterPod, std::less<>>& pods();
  /// These two are of the hardware that is still in the fleet.
  std::vector<KeptOut> quarantines();
  std::vector<KeptOut> restraints();

 private:
  Connection connection_;
  Transaction reading_{connection_, Transaction::Mode::read};
  SiteFacts site_;
  Instant now_;
  std::vector<RolloutEntry> rollouts_;
  std::map<std::string, RosterPod, std::less<>> pods_;
};

/// Which of a site's rollouts a command is about, as `History::current` says.
std::vector<RolloutId> choose_rollouts(const std::vector<RolloutEntry>& rollouts, const std::string& name);
std::vector<RolloutEntry> read_rollout_entries(Connection& connection);

}  // namespace podwave::db
