#pragma once

#include "db/journal.hpp"
#include "db/pins.hpp"
#include "db/sightings.hpp"
#include "db/verdicts.hpp"
#include "orchestrator/store.hpp"

namespace podwave::db {

/// A step of a stepwise rollout that waits for a person.
struct Question {
  Permit permit;
  std::string pod;
  VisitKind kind{};
};

struct RolloutListing {
  RolloutId id;
  std::string name;
  std::string plan_id;
  /// Empty until a controller has taken it up.
  std::optional<RolloutState> state;
  /// A request for it is still open.
  bool is_asked_for = false;

  [[nodiscard]] bool has_ended() const { return state > RolloutState::paused; }
};

/// A site's database. Any number of processes may read it and add requests; one controller commits decisions.
/// database.cpp has what operators ask, state_reader.cpp and state_writer.cpp the engine's records.
class Database : public Store {
 public:
  /// Creates a file, for its owner only, if it is not there.
  Database(const Location& location, const Fleet& fleet, Sync sync = Sync::every_commit);
  /// For one that is known to be there, and up to date.
  Database(const Location& location, const Fleet& fleet, Rights rights);

  SiteState load() override;
  void commit(const Decision& decision) override;
  std::vector<Request> open_requests() override;

  /// Asks for a plan to be applied, or to be continued if it is known.
  RolloutId submit(const Plan& plan, const Asker& asker, Manner manner = {});
  RequestId submit(std::optional<RolloutId> rollout, const Wish& wish, const Asker& asker);
  /// Empty until a controller has committed one.
  std::optional<Answer> answer_to(RequestId request);
  std::vector<Question> questions(RolloutId rollout);
  /// Oldest first.
  std::vector<RolloutListing> rollouts();
  std::optional<RolloutSnapshot> rollout(RolloutId id);
  /// It lives as long as the database.
  std::shared_ptr<const Plan> plan_of(RolloutId id);
  /// Of the hardware that is still in the fleet.
  std::vector<Quarantine> quarantines();
  std::vector<Restraint> restraints();
  std::vector<Baseline> baselines();

  /// Changes whenever anything is written, by any process. It is cheap to ask.
  std::int64_t revision() { return connection_.revision(); }

  Journal& journal() { return journal_; }
  Sightings& sightings() { return sightings_; }
  Pins& pins() { return pins_; }
  Verdicts& verdicts() { return verdicts_; }
  /// For the queries that only read the history.
  Connection& connection() { return connection_; }
  /// Makes the calls in its scope one consistent reading, or one commit.
  Transaction transaction(Transaction::Mode mode) { return {connection_, mode}; }

 private:
  VisitSnapshot load_visit(const VisitRecord& record);

  const Fleet& fleet_;
  Connection connection_;
  Journal journal_{connection_};
  Sightings sightings_{connection_, fleet_};
  Pins pins_{connection_};
  Verdicts verdicts_{connection_, fleet_};
  std::map<RolloutId, std::shared_ptr<const Plan>> plans_;
};

}  // namespace podwave::db
