#pragma once

#include <map>

#include "db/campus/process_mark.hpp"
#include "db/connection.hpp"

// Who is at work on a PostgreSQL site, and what waits for whom.
namespace podwave::db {

/// A controller or a worker that has not been seen to end.
struct Member {
  MemberId id;
  /// Empty for a controller.
  std::string area;
  std::string login;
  ProcessMark process;
  /// It holds its lease.
  bool is_live = false;
  /// Since its lease ran out, in real time.
  Duration silent_for{};

  /// "worker 7 of building=b1 (process 4711 on w1)".
  [[nodiscard]] std::string title() const;
};

/// Oldest first.
std::vector<Member> read_members(Connection& connection);
bool has_live_member(Connection& connection, std::string_view area);

/// An action whose owner has lost its lease after it asked to act. Its pod is held.
struct DoubtfulAction {
  MemberId owner;
  std::string pod;
  /// Empty for a step of the whole pod.
  std::string device;
  std::string step;
};
std::vector<DoubtfulAction> read_doubtful_actions(Connection& connection);

/// By pod, the area in which its actions find no worker.
std::map<std::string, std::string> read_pods_without_worker(Connection& connection);

/// Takes a person's word that it sends nothing more. False if it holds its lease, or has ended.
bool fence(Connection& connection, MemberId member);

}  // namespace podwave::db
