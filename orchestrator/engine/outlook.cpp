#include "orchestrator/engine/outlook.hpp"

#include <algorithm>

namespace podwave {
namespace {

constexpr Duration reading_interval = std::chrono::minutes{1};

Instant end_of(const Job& job) {
  return job.ends.value_or(Instant::max());
}

/// An end is worked out from the time left, so it wavers from one reading to the next.
bool is_same_job(const Job& one, const Job& other) {
  const bool ends_alike =
      one.ends && other.ends ? abs(*one.ends - *other.ends) < reading_interval : one.ends == other.ends;
  return one.name == other.name && one.pods == other.pods && ends_alike;
}

}  // namespace

Outlook::Outlook(Workload stored) : workload_(std::move(stored)) {
  index();
}

void Outlook::index() {
  jobs_.clear();
  for (const Job& job : workload_.jobs) {
    for (const PodId pod : job.pods) jobs_.emplace(pod, &job);
  }
}

bool Outlook::take(Workload workload, Instant now) {
  is_reading_ = false;
  read_at_ = now;
  if (!workload.error.empty()) return std::exchange(workload_.error, workload.error) != workload.error;

  std::ranges::sort(workload.jobs, {}, &Job::name);
  std::ranges::sort(workload.held_by_others);
  for (const Job& old : workload_.jobs) {
    if (end_of(old) <= now + drain_lead || std::ranges::binary_search(workload.jobs, old.name, {}, &Job::name))
      continue;
    ended_early_.insert(old.pods.begin(), old.pods.end());
  }
  const bool is_news = !workload_.error.empty() || workload.held_by_others != workload_.held_by_others ||
                       !std::ranges::equal(workload.jobs, workload_.jobs, is_same_job);
  workload_ = std::move(workload);
  index();
  return is_news;
}

std::optional<Instant> Outlook::keep_fresh(Decision& out) {
  if (is_reading_) return std::nullopt;
  if (read_at_ && out.at < *read_at_ + reading_interval) return *read_at_ + reading_interval;
  is_reading_ = out.read_workload = true;
  return std::nullopt;
}

bool Outlook::is_fresh(Instant now) const {
  return workload_.error.empty() && read_at_ && now <= *read_at_ + 2 * reading_interval;
}

const Job* Outlook::last_job(PodId pod) const {
  const Job* last = nullptr;
  for (auto [entry, end] = jobs_.equal_range(pod); entry != end; ++entry) {
    if (last == nullptr || end_of(*entry->second) > end_of(*last)) last = entry->second;
  }
  return last;
}

Instant Outlook::free_at(PodId pod) const {
  const Job* last = last_job(pod);
  return last == nullptr ? Instant::min() : end_of(*last);
}

std::vector<PodId> Outlook::with_mates(PodId pod) const {
  std::set<PodId> pods{pod};
  for (auto [entry, end] = jobs_.equal_range(pod); entry != end; ++entry) {
    pods.insert(entry->second->pods.begin(), entry->second->pods.end());
  }
  return {pods.begin(), pods.end()};
}

}  // namespace podwave
