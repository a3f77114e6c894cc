#pragma once

#include <condition_variable>
#include <deque>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

namespace podwave {

/// Verifies cached copies one at a time, on a thread of its own. Its end stops a hashing that is under way.
class Verifier {
 public:
  struct Result {
    std::filesystem::path copy;
    std::optional<std::string> damage;
  };

  enum class Turn { next, last };
  /// A copy that is waiting or being hashed already gives one result.
  void ask(const std::filesystem::path& copy, Turn turn);
  /// Does not wait.
  std::vector<Result> take_results();

 private:
  void work(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any has_work_;
  std::deque<std::filesystem::path> waiting_;
  std::filesystem::path in_hand_;
  std::vector<Result> results_;
  /// Last, so that it ends first.
  std::jthread thread_;
};

}  // namespace podwave
