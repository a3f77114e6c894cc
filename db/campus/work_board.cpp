#include "db/campus/work_board.hpp"

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "db/postgres/driver.hpp"

namespace podwave::db {
namespace {

namespace json = boost::json;

template <class Number>
json::value number_or_null(std::optional<Number> number) {
  return number ? json::value(static_cast<std::int64_t>(*number)) : json::value();
}

template <class Number>
std::optional<Number> as(std::optional<std::int64_t> number) {
  return number ? std::optional{Number{*number}} : std::nullopt;
}

void add_to(std::string& outbox, const json::object& entry) {
  outbox.append(outbox.empty() ? "" : ",").append(json::serialize(entry));
}

}  // namespace

BoardSide::BoardSide(const Membership& member, std::string_view channel)
    : member_(member), connection_(member.location()) {
  postgres::keep_prompt(connection_);
  postgres::listen(connection_, channel);
}

bool BoardSide::is_worth_a_look() {
  member_.require();
  const auto now = std::chrono::steady_clock::now();
  if (!postgres::was_notified(connection_) && outbox_.empty() && now < next_look_) return false;
  next_look_ = now + std::chrono::milliseconds{500};
  return true;
}

std::int64_t BoardSide::next_number() {
  return static_cast<std::int64_t>(member_.id().index() << 32) + ++numbers_;
}

LeaderBoard::LeaderBoard(const Membership& leader) : BoardSide(leader, "podwave_reports") {}

void LeaderBoard::start(Job& job, std::string_view body) {
  job.id = JobId{next_number()};
  order("start", job, std::nullopt, body);
}

void LeaderBoard::permit(const Job& job, IntentId intent, std::string_view seen_before) {
  order("permit", job, intent, seen_before);
}

void LeaderBoard::cancel(const Job& job) {
  order("cancel", job, std::nullopt, "");
}

void LeaderBoard::order(std::string_view verb, const Job& job, std::optional<IntentId> intent, std::string_view body) {
  add_to(outbox_, {{"verb", verb},
                   {"id", static_cast<std::int64_t>(job.id)},
                   {"pod", job.pod},
                   {"area", job.area},
                   {"device", job.device},
                   {"step", job.step},
                   {"is_urgent", job.is_urgent},
                   {"permit", number_or_null(intent)},
                   {"body", body}});
}

std::vector<LeaderBoard::Report> LeaderBoard::exchange() {
  std::vector<Report> reports;
  if (!is_worth_a_look()) return reports;
  auto rows = connection_.query("SELECT * FROM dispatch(?, ?)", member_.id(), '[' + std::exchange(outbox_, {}) + ']');
  std::int64_t job = 0;
  std::optional<std::int64_t> intent;
  for (std::string body; rows.next(job, intent, body);) reports.push_back({JobId{job}, as<IntentId>(intent), body});
  return reports;
}

void LeaderBoard::cancel_all() {
  outbox_.clear();
  connection_.run("SELECT cancel_earlier_actions(?)", member_.id());
}

WorkerBoard::WorkerBoard(const Membership& worker) : BoardSide(worker, "podwave_work") {}

void WorkerBoard::report(JobId job, std::string_view body) {
  tell(job, std::nullopt, false, body);
}

IntentId WorkerBoard::ask_to_act(JobId job, std::string_view body) {
  const IntentId intent{next_number()};
  tell(job, intent, false, body);
  return intent;
}

void WorkerBoard::finish(JobId job, std::string_view body) {
  tell(job, std::nullopt, true, body);
}

void WorkerBoard::tell(JobId job, std::optional<IntentId> intent, bool is_last, std::string_view body) {
  add_to(outbox_, {{"number", next_number()},
                   {"action", static_cast<std::int64_t>(job)},
                   {"intent", number_or_null(intent)},
                   {"is_last", is_last},
                   {"body", body}});
}

std::vector<WorkerBoard::News> WorkerBoard::exchange() {
  std::vector<News> news;
  if (!is_worth_a_look()) return news;
  auto rows = connection_.query("SELECT * FROM exchange(?, ?)", member_.id(), '[' + std::exchange(outbox_, {}) + ']');
  std::int64_t job = 0;
  std::optional<std::int64_t> permit;
  for (News row; rows.next(job, row.body, row.seen_before, permit, row.is_cancelled);)
    news.push_back({JobId{job}, row.body, row.seen_before, as<IntentId>(permit), row.is_cancelled});
  return news;
}

}  // namespace podwave::db
