#include "db/database.hpp"

#include <system_error>

#include <fcntl.h>
#include <fmt/core.h>

#include "db/schema.hpp"
#include "plans/base/files.hpp"
#include "plans/planner/plan_file.hpp"

namespace podwave::db {
namespace {

const std::filesystem::path& created_private(const std::filesystem::path& file) {
  // Never opened once it exists: closing any descriptor of it would drop this process's SQLite locks.
  const Descriptor created{open(file.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600)};
  if (!created.is_open() && errno != EEXIST) {
    throw std::system_error{errno, std::generic_category(), "cannot create " + file.string()};
  }
  return file;
}

}  // namespace

Database::Database(const std::filesystem::path& file, const Fleet& fleet)
    : fleet_(fleet), connection_(created_private(file)) {
  migrate(connection_);
}

RolloutId Database::submit(const Plan& plan, const Asker& asker) {
  Transaction writing{connection_, Transaction::Mode::write};
  RolloutId id;
  const bool is_known = connection_.query("SELECT rollout FROM plans WHERE digest = ?", plan.id).next(id);
  if (!is_known) {
    std::string name = plan.release;
    for (int number = 2; connection_.query("SELECT 1 FROM plans WHERE name = ?", name).next(); ++number) {
      name = fmt::format("{}-{}", plan.release, number);
    }
    connection_.run("INSERT INTO plans VALUES (NULL, ?, ?, ?)", name, plan.id, write_plan(plan));
    id = RolloutId{static_cast<std::size_t>(connection_.last_row_id())};
  }
  connection_.run("INSERT INTO requests VALUES (NULL, ?, ?, ?, ?, ?, NULL)", id, is_known ? Wish::resume : Wish::start,
                  asker.person, asker.reason, asker.ticket);
  writing.commit();
  return id;
}

std::vector<Request> Database::open_requests() {
  auto rows = connection_.query(
      "SELECT id, rollout, wish, person, reason, ticket, name FROM requests JOIN plans USING (rollout) "
      "WHERE done_at IS NULL ORDER BY id");
  std::vector<Request> requests;
  Request request;
  Wish wish{};
  std::string name;
  while (rows.next(request.id, request.rollout, wish, request.asker.person, request.asker.reason, request.asker.ticket,
                   name)) {
    request.wish = ResumeRollout{};
    if (wish == Wish::start) request.wish = StartRollout{name, plan_of(request.rollout)};
    requests.push_back(request);
  }
  return requests;
}

std::vector<RolloutListing> Database::rollouts() {
  auto rows = connection_.query(
      "SELECT rollout, name, digest, state, rollout IN (SELECT rollout FROM requests WHERE done_at IS NULL) "
      "FROM plans LEFT JOIN rollouts ON id = rollout ORDER BY rollout");
  std::vector<RolloutListing> listings;
  for (RolloutListing row; rows.next(row.id, row.name, row.plan_id, row.state, row.is_asked_for);)
    listings.push_back(row);
  return listings;
}

std::shared_ptr<const Plan> Database::plan_of(RolloutId id) {
  auto& plan = plans_[id];
  if (plan) return plan;
  std::string name;
  std::string content;
  connection_.query("SELECT name, content FROM plans WHERE rollout = ?", id).next(name, content);
  try {
    plan = std::make_shared<Plan>(read_plan(content, "the plan of rollout " + name));
  } catch (const InputError& damage) {
    throw connection_.error(damage.what());
  }
  return plan;
}

}  // namespace podwave::db
