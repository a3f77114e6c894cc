#include "adapters/images/verifier.hpp"

#include <utility>

#include "adapters/images/receipts.hpp"

namespace podwave {

void Verifier::ask(const std::filesystem::path& copy, Turn turn) {
  const std::lock_guard lock{mutex_};
  if (copy == in_hand_) return;
  std::erase(waiting_, copy);
  waiting_.insert(turn == Turn::next ? waiting_.begin() : waiting_.end(), copy);
  if (!thread_.joinable()) thread_ = std::jthread{[this](const std::stop_token& stop) { work(stop); }};
  has_work_.notify_one();
}

std::vector<Verifier::Result> Verifier::take_results() {
  const std::lock_guard lock{mutex_};
  return std::exchange(results_, {});
}

void Verifier::work(const std::stop_token& stop) {
  std::unique_lock lock{mutex_};
  while (has_work_.wait(lock, stop, [this] { return !waiting_.empty(); }) && !stop.stop_requested()) {
    Result result{waiting_.front()};
    waiting_.pop_front();
    in_hand_ = result.copy;
    lock.unlock();
    result.damage = verify_copy(result.copy, stop);
    lock.lock();
    in_hand_.clear();
    results_.push_back(std::move(result));
  }
}

}  // namespace podwave
