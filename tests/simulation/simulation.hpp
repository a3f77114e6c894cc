#pragma once

#include "adapters/io/runtime.hpp"
#include "plans/base/files.hpp"
#include "tests/db/scratch_database.hpp"
#include "tests/simulation/auditor.hpp"
#include "tests/simulation/life.hpp"

namespace podwave::test {

/// Comparing with this, rather than asking for `empty`, prints the breaches.
inline const std::vector<std::string> no_breach;

/// A small site on virtual time: emulated racks, a database, one controller after another, and an auditor.
/// The same calls always give the same course.
class Simulation {
 public:
  explicit Simulation(const Setting& setting);
  ~Simulation();
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;

  /// Scans, plans the release and applies it. Throws InputError if podwave makes no plan of it.
  RolloutId apply();
  RolloutId validate(std::vector<PodId> pods);
  /// As an operator would from another terminal, whether or not a controller runs.
  void ask(std::optional<RolloutId> rollout, const Wish& wish);

  /// A controller that is killed is replaced after `downtime`.
  void run_until(Instant end);
  /// The same, but it ends sooner if only a person could move anything on. Returns whether that is so.
  bool run_to_rest(Instant latest);
  /// Has the auditor check the ending, and what a scan then finds. Returns all breaches.
  std::vector<std::string> conclude();

  [[nodiscard]] Instant now() const { return runtime_->now(); }
  [[nodiscard]] const SmallSite& site() const { return site_; }
  emulator::Site& racks() { return *racks_; }
  db::Database& database() { return database_; }
  /// With the kills.
  std::string story();

  Fate fate;
  std::function<Duration()> downtime = [] { return Duration{}; };
  std::vector<Instant> deaths;

 private:
  Life& living();
  void bury_the_dead();
  Observations scan(std::vector<DeviceId> devices);
  RolloutId submit(Plan plan, const PlanRequest& request);

  SmallSite site_;
  ScratchFolder folder_;
  ScratchDatabase store_;
  std::unique_ptr<io::Runtime> runtime_;
  std::unique_ptr<emulator::Site> racks_;
  db::Database database_;
  Auditor auditor_;
  /// The tasks of the dead may still refer to them.
  std::vector<std::unique_ptr<Life>> lives_;
  Instant next_look_at_waits_;
  Observations first_scan_;
};

}  // namespace podwave::test
