#include "db/stored_plans.hpp"

#include <algorithm>

#include "plans/base/text.hpp"
#include "plans/planner/plan_file.hpp"

namespace podwave::db {
namespace {

void store_change(Connection& connection, const Plan& plan, RolloutId id, ChangeId change) {
  connection.run("INSERT INTO planned_changes VALUES (?, ?, ?)", id, change, plan.target_of(change).component);
  for (const bool is_way_back : {false, true}) {
    const Target* target = is_way_back ? plan.way_back_of(change) : &plan.target_of(change);
    if (target == nullptr) continue;
    for (const Expectation& expected : target->expect) {
      for (const std::string& version : expected.versions)
        connection.run("INSERT INTO planned_versions VALUES (?, ?, ?, ?, ?)", id, change, is_way_back, expected.pattern,
                       version);
    }
  }
}

}  // namespace

RolloutId store_plan(Connection& connection, const Plan& plan, std::string_view name, std::string_view applied_by) {
  // A rollback's plan is named for going back, and its targets for the release.
  const bool goes_back = plan.purpose == Purpose::rollback && !plan.targets.empty();
  const std::string& release = goes_back ? plan.targets.front().release : plan.release;
  RolloutId id;
  connection
      .query("INSERT INTO plans VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING rollout", name, plan.id, release,
             plan.purpose, plan.author, applied_by, write_outline(plan), write_plan(plan))
      .next(id);
  for (std::size_t position = 0; const PlannedPod& pod : plan.pods) {
    std::vector<std::string> only;
    if (pod.is_partial) std::ranges::transform(pod.devices, std::back_inserter(only), &PlannedDevice::name);
    connection.run("INSERT INTO planned_pods VALUES (?, ?, ?, ?, ?, ?)", id, position++, pod.name, pod.platform,
                   pod.gpus, join(only, ","));
  }
  for (std::size_t number = 0; const Wave& wave : plan.waves)
    connection.run("INSERT INTO planned_waves VALUES (?, ?, ?)", id, number++, wave.name);
  for (std::size_t change = 0; change < plan.changes.size(); ++change)
    store_change(connection, plan, id, ChangeId{change});
  for (const Target& target : plan.targets) {
    for (const Expectation& expected : target.expect) {
      connection.run("REPLACE INTO component_entries VALUES (?, ?, ?)", target.platform, target.component,
                     expected.pattern);
    }
  }
  return id;
}

std::shared_ptr<const Plan> stored_plan(Database& database, std::string_view text) {
  RolloutId id;
  const bool is_stored = database.connection().query("SELECT rollout FROM plans WHERE content = ?", text).next(id);
  return is_stored ? database.plan_of(id) : nullptr;
}

std::set<std::string> pods_being_visited(Connection& connection) {
  auto rows =
      connection.query("SELECT pod FROM visits JOIN planned_pods USING (rollout, position) WHERE closed_at IS NULL");
  std::set<std::string> names;
  for (std::string name; rows.next(name);) names.insert(name);
  return names;
}

}  // namespace podwave::db
