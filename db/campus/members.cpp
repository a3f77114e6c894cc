#include "db/campus/members.hpp"

#include <fmt/core.h>

#include "plans/base/text.hpp"

namespace podwave::db {

std::string Member::title() const {
  const std::string duty =
      area.empty() ? fmt::format("controller {}", id.index()) : fmt::format("worker {} of {}", id.index(), area);
  return printable(fmt::format("{} (process {} on {})", duty, process.pid, process.host));
}

std::vector<Member> read_members(Connection& connection) {
  auto rows = connection.query(
      "SELECT id, area, login, host, pid, mark, NOT has_lapsed AND expires_at > clock_timestamp(), "
      "greatest(0, CAST(1000 * extract(epoch FROM clock_timestamp() - expires_at) AS bigint)) "
      "FROM members WHERE ending IS NULL ORDER BY id");
  std::vector<Member> members;
  for (Member row; rows.next(row.id, row.area, row.login, row.process.host, row.process.pid, row.process.mark,
                             row.is_live, row.silent_for);) {
    members.push_back(row);
  }
  return members;
}

bool has_live_member(Connection& connection, std::string_view area) {
  return connection
      .query(
          "SELECT 1 FROM members WHERE area = ? AND ending IS NULL AND NOT has_lapsed AND expires_at > "
          "clock_timestamp()",
          area)
      .next();
}

std::vector<DoubtfulAction> read_doubtful_actions(Connection& connection) {
  auto rows = connection.query("SELECT owner, pod, device, step FROM actions_in_doubt ORDER BY pod, device, id");
  std::vector<DoubtfulAction> actions;
  for (DoubtfulAction row; rows.next(row.owner, row.pod, row.device, row.step);) actions.push_back(row);
  return actions;
}

std::map<std::string, std::string> read_pods_without_worker(Connection& connection) {
  auto rows = connection.query(
      "SELECT DISTINCT pod, area FROM actions WHERE area != '' AND NOT is_cancelled AND area NOT IN ("
      "SELECT area FROM members WHERE ending IS NULL AND NOT has_lapsed AND expires_at > clock_timestamp())");
  std::map<std::string, std::string> areas;
  for (std::string pod, area; rows.next(pod, area);) areas[pod] = area;
  return areas;
}

bool fence(Connection& connection, MemberId member) {
  bool is_done = false;
  connection.query("SELECT fence_member(?)", member).next(is_done);
  return is_done;
}

}  // namespace podwave::db
