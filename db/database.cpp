#include "db/database.hpp"

#include <algorithm>
#include <system_error>

#include <fcntl.h>
#include <fmt/core.h>

#include "db/encodings.hpp"
#include "db/schema.hpp"
#include "db/stored_plans.hpp"
#include "plans/base/files.hpp"
#include "plans/planner/plan_file.hpp"

namespace podwave::db {
namespace {

Location created_private(Location location) {
  if (location.is_server()) return location;
  const std::filesystem::path file = location.file();
  // Never opened once it exists: closing any descriptor of it would drop this process's SQLite locks.
  const Descriptor created{open(file.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600)};
  if (!created.is_open() && errno != EEXIST) {
    throw std::system_error{errno, std::generic_category(), "cannot create " + file.string()};
  }
  return location;
}

}  // namespace

Database::Database(const Location& location, const Fleet& fleet, Sync sync)
    : fleet_(fleet), connection_(created_private(location)) {
  migrate(connection_);
  if (sync == Sync::never)
    connection_.run_script(location.is_server() ? "SET synchronous_commit = off" : "PRAGMA synchronous = OFF");
}

Database::Database(const Location& location, const Fleet& fleet, Rights rights)
    : fleet_(fleet), connection_(location, rights) {}

RolloutId Database::submit(const Plan& plan, const Asker& asker, Manner manner) {
  Transaction writing{connection_, Transaction::Mode::write};
  RolloutId id;
  const bool is_known = connection_.query("SELECT rollout FROM plans WHERE digest = ?", plan.id).next(id);
  if (!is_known) {
    std::string name = plan.release;
    for (int number = 2; connection_.query("SELECT 1 FROM plans WHERE name = ?", name).next(); ++number) {
      name = fmt::format("{}-{}", plan.release, number);
    }
    id = store_plan(connection_, plan, name, asker.person);
  }
  const auto listings = rollouts();
  const RolloutListing& listing = *std::ranges::find(listings, id, &RolloutListing::id);
  const bool has_begun = listing.state || listing.is_asked_for;
  submit(id, has_begun ? Wish{ContinueRollout{manner.stepwise}} : Wish{StartRollout{.manner = manner}}, asker);
  writing.commit();
  return id;
}

RequestId Database::submit(std::optional<RolloutId> rollout, const Wish& wish, const Asker& asker) {
  RequestId id;
  auto rows = connection_.query(
      "INSERT INTO requests (rollout, wish, person, reason, ticket) VALUES (?, ?, ?, ?, ?) RETURNING id", rollout,
      encode(wish, fleet_), asker.person, asker.reason, asker.ticket);
  // To its end, where SQLite commits.
  while (rows.next(id)) {
  }
  return id;
}

std::optional<Answer> Database::answer_to(RequestId request) {
  Answer answer;
  auto rows = connection_.query("SELECT answer, refused FROM requests WHERE id = ? AND done_at IS NOT NULL", request);
  return rows.next(answer.text, answer.is_refusal) ? std::optional{answer} : std::nullopt;
}

std::vector<Request> Database::open_requests() {
  auto rows = connection_.query(
      "SELECT id, rollout, wish, person, reason, ticket, name FROM requests LEFT JOIN plans USING (rollout) "
      "WHERE done_at IS NULL ORDER BY id");
  std::vector<Request> requests;
  Request request;
  std::string wish;
  std::string name;
  while (rows.next(request.id, request.rollout, wish, request.asker.person, request.asker.reason, request.asker.ticket,
                   name)) {
    request.wish = decode_wish(wish, fleet_);
    if (auto* start = std::get_if<StartRollout>(&request.wish))
      *start = {name, plan_of(request.rollout.value()), start->manner};
    if (auto* recall = std::get_if<Recall>(&request.wish)) {
      auto stored = rollout(request.rollout.value());
      if (stored && stored->record.ended) recall->ended = std::make_shared<const RolloutSnapshot>(std::move(*stored));
    }
    requests.push_back(request);
  }
  return requests;
}

std::vector<Question> Database::questions(RolloutId rollout) {
  auto rows = connection_.query(
      "SELECT id, position, kind, asking FROM visits WHERE closed_at IS NULL AND rollout = ? ORDER BY id", rollout);
  std::vector<Question> found;
  VisitRecord visit;
  for (std::string asking; rows.next(visit.id, visit.position, visit.kind, asking);) {
    for (const std::string& step : decode_names(asking)) {
      found.push_back({{visit.id, step}, plan_of(rollout)->pods.at(visit.position).name, visit.kind});
    }
  }
  return found;
}

std::vector<RolloutListing> Database::rollouts() {
  auto rows = connection_.query(
      "SELECT rollout, name, digest, state, rollout IN (SELECT rollout FROM requests WHERE done_at IS NULL AND rollout "
      "IS NOT NULL) "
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
