#pragma once

#include "db/audit/chain.hpp"
#include "db/database.hpp"
#include "tests/simulation/small_site.hpp"

namespace podwave::test {

/// Holds what the devices saw against what the journal says, for the promises that the devices cannot judge alone.
/// It reads the database on a connection of its own, and so sees only what is committed.
class Auditor {
 public:
  Auditor(const SmallSite& site, emulator::Site& racks, db::Database& database);

  /// Promises 1 and 7, as each effect begins.
  void witness(const emulator::Effect& effect);
  /// Promise 8, of a controller that has had time to take everything up.
  void check_waits(Instant now);
  /// Promise 9: what is in the journal now must stay.
  void keep_head();
  /// All the rest, once every rollout should have ended.
  void check_ending();

  void report(std::string breach) { breaches_.push_back(std::move(breach)); }
  /// With the devices' own count of violations.
  [[nodiscard]] std::vector<std::string> breaches() const;
  /// The journal and the devices' log, by time.
  [[nodiscard]] std::string story();

 private:
  struct Intention {
    Instant at;
    const StepSpec* step = nullptr;
    /// Why it should not have been formed. Empty if it was in order.
    std::string forbidden;
    /// The devices on which each kind of effect has used it up.
    std::set<std::pair<std::string, emulator::Effect::Kind>> used;
  };

  void read_journal();
  void take(const db::JournalEntry& event);
  [[nodiscard]] std::string why_forbidden(const db::JournalEntry& intent, const StepSpec& step);
  void check_pods(const RolloutSnapshot& rollout, const std::set<std::string>& quarantined);

  const SmallSite& site_;
  emulator::Site& racks_;
  db::Database& database_;
  std::vector<emulator::DeviceTruth> first_found_;
  std::int64_t last_read_ = 0;
  /// By device, or by pod for a step of the whole pod. Oldest first.
  std::map<std::string, std::vector<Intention>> intentions_;
  std::set<std::string, std::less<>> stopped_;
  /// By rollout: the pods on which something has been installed.
  std::set<std::pair<RolloutId, std::string>> touched_;
  /// Those on which nothing was, when their platform halted.
  std::set<std::pair<RolloutId, std::string>> spared_;
  std::map<RolloutId, std::size_t> halts_read_;
  bool was_endless_ = false;
  std::vector<db::ChainHead> heads_;
  std::vector<emulator::Effect> effects_;
  std::vector<std::string> breaches_;
};

}  // namespace podwave::test
