#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

#include "orchestrator/store.hpp"

namespace podwave::cli {

/// Commits to another store on a second thread, in order, while the controller goes on. So an effect may come before
/// its intent is stored: this is only for a rehearsal, whose devices end with the process. It takes no later request.
class TrailingStore : public Store {
 public:
  /// Until `finish`, only the second thread may use `behind`. It calls `committed` with each decision's time.
  TrailingStore(Store& behind, std::function<void(Instant)> committed);
  ~TrailingStore() override;
  TrailingStore(const TrailingStore&) = delete;
  TrailingStore& operator=(const TrailingStore&) = delete;

  SiteState load() override { return std::move(state_); }
  std::vector<Request> open_requests() override { return std::exchange(requests_, {}); }
  /// These two throw what an earlier commit threw.
  void commit(const Decision& decision) override;
  /// Returns once all is committed.
  void finish();

 private:
  void write();
  void hand_over();

  Store& behind_;
  std::function<void(Instant)> committed_;
  SiteState state_;
  std::vector<Request> requests_;
  std::vector<Decision> gathered_;

  std::mutex mutex_;
  std::condition_variable changed_;
  bool is_writing_ = false;
  bool is_ending_ = false;
  /// These two are the second thread's while it is writing.
  std::vector<Decision> batch_;
  std::exception_ptr failure_;
  std::thread writer_;
};

}  // namespace podwave::cli
