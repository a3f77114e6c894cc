#pragma once

#include "db/connection.hpp"

// Readings, such as a scan's, that a command asks of a worker. One whose worker falls silent goes to the next.
namespace podwave::db {

enum class ErrandId : std::int64_t {};

ErrandId ask_errand(Connection& connection, std::string_view area, std::string_view question);
std::optional<std::string> answer_to_errand(Connection& connection, ErrandId errand);
void drop_errand(Connection& connection, ErrandId errand);

struct TakenErrand {
  ErrandId id{};
  std::string question;
};
std::optional<TakenErrand> take_errand(Connection& connection, MemberId worker);
void finish_errand(Connection& connection, MemberId worker, ErrandId errand, std::string_view answer);

}  // namespace podwave::db
