#include "db/campus/errands.hpp"

namespace podwave::db {

ErrandId ask_errand(Connection& connection, std::string_view area, std::string_view question) {
  std::int64_t id = 0;
  connection.query("INSERT INTO errands (area, question) VALUES (?, ?) RETURNING id", area, question).next(id);
  return ErrandId{id};
}

std::optional<std::string> answer_to_errand(Connection& connection, ErrandId errand) {
  std::optional<std::string> answer;
  connection.query("SELECT answer FROM errands WHERE id = ?", static_cast<std::int64_t>(errand)).next(answer);
  return answer;
}

void drop_errand(Connection& connection, ErrandId errand) {
  connection.run("DELETE FROM errands WHERE id = ?", static_cast<std::int64_t>(errand));
}

std::optional<TakenErrand> take_errand(Connection& connection, MemberId worker) {
  std::int64_t id = 0;
  std::string question;
  if (!connection.query("SELECT * FROM take_errand(?)", worker).next(id, question)) return std::nullopt;
  return TakenErrand{ErrandId{id}, std::move(question)};
}

void finish_errand(Connection& connection, MemberId worker, ErrandId errand, std::string_view answer) {
  connection.run("SELECT finish_errand(?, ?, ?)", worker, static_cast<std::int64_t>(errand), answer);
}

}  // namespace podwave::db
