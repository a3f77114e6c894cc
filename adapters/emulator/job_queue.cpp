#include "adapters/emulator/job_queue.hpp"

#include <algorithm>

namespace podwave::emulator {
namespace {

/// How far a small job may overtake. Without a bound, no large one would ever start.
constexpr std::size_t queue_length = 16;

}  // namespace

JobQueue::JobQueue(const JobMix& mix, std::uint64_t seed, std::size_t pods, std::size_t usable)
    : mix_(mix), busy_pods_(mix.busy * static_cast<double>(pods)), random_(seed, "jobs") {
  mix_.most_pods = std::max<std::size_t>(std::min(mix.most_pods, usable), 1);
  mix_.fewest_pods = std::clamp<std::size_t>(mix.fewest_pods, 1, mix_.most_pods);
  while (waiting_.size() < queue_length) waiting_.push_back(draw());
}

JobQueue::Waiting JobQueue::draw() {
  const std::size_t pods = mix_.fewest_pods + random_.next() % (mix_.most_pods - mix_.fewest_pods + 1);
  const Duration length = mix_.shortest + scaled(mix_.longest - mix_.shortest, random_.between(0, 1));
  return {pods, std::max<Duration>(length, std::chrono::seconds(1)), random_.next()};
}

std::vector<JobQueue::Start> JobQueue::take(std::vector<std::size_t> free, std::size_t busy) {
  std::vector<Start> starts;
  while (static_cast<double>(busy) < busy_pods_) {
    // Up to a quarter of a job may lie beyond the share, which makes up for the gaps that no waiting job fits.
    const auto job = std::ranges::find_if(waiting_, [&](const Waiting& one) {
      return one.pods <= free.size() && static_cast<double>(4 * busy + 3 * one.pods) <= 4 * busy_pods_;
    });
    if (job == waiting_.end()) break;
    Random(job->placement).shuffle(free);
    Start& start = starts.emplace_back(Start{{}, job->length});
    for (; start.pods.size() < job->pods; free.pop_back()) start.pods.push_back(free.back());
    std::ranges::sort(start.pods);
    busy += job->pods;
    waiting_.erase(job);
    waiting_.push_back(draw());
  }
  return starts;
}

}  // namespace podwave::emulator
