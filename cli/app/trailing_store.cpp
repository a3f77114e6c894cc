#include "cli/app/trailing_store.hpp"

namespace podwave::cli {
namespace {

/// Enough to outlast a checkpoint, and to make waking the other thread rare.
constexpr std::size_t decisions_in_batch = 256;

}  // namespace

TrailingStore::TrailingStore(Store& behind, std::function<void(Instant)> committed)
    : behind_(behind),
      committed_(std::move(committed)),
      state_(behind.load()),
      requests_(behind.open_requests()),
      writer_([this] { write(); }) {}

TrailingStore::~TrailingStore() {
  {
    const std::lock_guard lock{mutex_};
    is_ending_ = true;
  }
  changed_.notify_all();
  writer_.join();
}

void TrailingStore::commit(const Decision& decision) {
  gathered_.push_back({.at = decision.at, .changes = decision.changes, .events = decision.events});
  if (gathered_.size() == decisions_in_batch) hand_over();
}

void TrailingStore::finish() {
  hand_over();
  // The second call waits for the first one's batch.
  hand_over();
}

void TrailingStore::hand_over() {
  std::unique_lock lock{mutex_};
  changed_.wait(lock, [this] { return !is_writing_; });
  if (failure_) std::rethrow_exception(failure_);
  batch_.swap(gathered_);
  is_writing_ = !batch_.empty();
  changed_.notify_all();
}

void TrailingStore::write() {
  std::unique_lock lock{mutex_};
  for (;;) {
    changed_.wait(lock, [this] { return is_writing_ || is_ending_; });
    if (!is_writing_) return;
    lock.unlock();
    try {
      for (const Decision& decision : batch_) {
        behind_.commit(decision);
        committed_(decision.at);
      }
    } catch (...) {
      failure_ = std::current_exception();
    }
    batch_.clear();
    lock.lock();
    is_writing_ = false;
    changed_.notify_all();
  }
}

}  // namespace podwave::cli
