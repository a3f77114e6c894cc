#include "db/stored_plans.hpp"

namespace podwave::db {

std::shared_ptr<const Plan> stored_plan(Database& database, std::string_view text) {
  RolloutId id;
  const bool is_stored = database.connection().query("SELECT rollout FROM plans WHERE content = ?", text).next(id);
  return is_stored ? database.plan_of(id) : nullptr;
}

}  // namespace podwave::db
