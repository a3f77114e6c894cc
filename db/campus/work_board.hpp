#pragma once

#include "db/campus/membership.hpp"

// The two sides of the table through which a leader's actions reach the workers. Neither knows what an action is.
// A body is any text without a NUL.
namespace podwave::db {

/// One start of an action. No two leaders give out the same.
enum class JobId : std::int64_t {};
/// One of a worker's requests for leave to act. No two workers give out the same.
enum class IntentId : std::int64_t {};

struct Job {
  JobId id{};
  std::string pod;
  /// Empty for the leader's own.
  std::string area;
  /// These two are for people.
  std::string device;
  std::string step;
  /// It begins even on a pod that is held.
  bool is_urgent = false;
};

/// A connection that listens for the other side. A lease has one of each kind, since its numbers begin anew.
class BoardSide {
 protected:
  BoardSide(const Membership& member, std::string_view channel);

  /// Whether the other side has written, or it is time to look anyway: a lease runs out without a word.
  bool is_worth_a_look();
  /// A number that no other member makes.
  std::int64_t next_number();

  const Membership& member_;
  Connection connection_;
  /// What is to be sent, as JSON objects with commas between them.
  std::string outbox_;

 private:
  std::int64_t numbers_ = 0;
  std::chrono::steady_clock::time_point next_look_;
};

class LeaderBoard : BoardSide {
 public:
  struct Report {
    JobId job{};
    /// Set if it asks for leave to act.
    std::optional<IntentId> intent;
    std::string body;
  };

  explicit LeaderBoard(const Membership& leader);

  /// Gives the job its id.
  void start(Job& job, std::string_view body);
  /// Whoever takes the job over later is told `seen_before`.
  void permit(const Job& job, IntentId intent, std::string_view seen_before);
  void cancel(const Job& job);
  /// Sends those, and takes the reports that have come. It is cheap if there is nothing of either.
  std::vector<Report> exchange();
  /// At once, and those of earlier leaders too.
  void cancel_all();

 private:
  void order(std::string_view verb, const Job& job, std::optional<IntentId> intent, std::string_view body);
};

class WorkerBoard : BoardSide {
 public:
  struct News {
    JobId job{};
    /// Set if the job is new to this worker.
    std::optional<std::string> body;
    std::optional<std::string> seen_before;
    std::optional<IntentId> permit;
    bool is_cancelled = false;
  };

  explicit WorkerBoard(const Membership& worker);

  void report(JobId job, std::string_view body);
  /// From here until `finish`, the job's pod is held if this worker falls silent.
  IntentId ask_to_act(JobId job, std::string_view body);
  /// Nothing more is sent for the job. `body` may be empty.
  void finish(JobId job, std::string_view body);
  /// Sends those, claims free pods, and takes the news. It is cheap if there is nothing of either.
  std::vector<News> exchange();

 private:
  void tell(JobId job, std::optional<IntentId> intent, bool is_last, std::string_view body);
};

}  // namespace podwave::db
