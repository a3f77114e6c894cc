#include "adapters/emulator/jobs.hpp"

#include <algorithm>

#include "adapters/emulator/devices/compute_tray.hpp"
#include "adapters/emulator/devices/pod.hpp"
#include "adapters/emulator/devices/services/host_list.hpp"

namespace podwave::emulator {
namespace {

/// The mix has run for so many of its longest jobs when the site starts.
constexpr int warm_up_rounds = 10;

bool can_take_a_job(const Pod* pod) {
  return !pod->is_down() && pod->serving_trays() > 0;
}

bool has_mixed_drivers(const std::vector<ComputeTray*>& trays) {
  std::set<std::string_view> drivers;
  for (const ComputeTray* tray : trays) {
    if (const auto item = tray->position_of("driver")) drivers.insert(tray->running(*item).version);
  }
  return drivers.size() > 1;
}

}  // namespace

void Jobs::open(std::vector<Pod*> pods) {
  pods_ = std::move(pods);
  for (const Pod* pod : pods_) {
    free_at_.push_back(pod->has_job() ? pod->last_job_ends() : Instant::min());
    for (const auto& tray : pod->trays()) {
      if (tray->has_job()) start({tray.get()}, tray->node().job_ends, false);
    }
  }
  const SiteSpec& spec = world_.spec();
  if (!spec.jobs) return;
  const auto usable = static_cast<std::size_t>(std::ranges::count_if(pods_, can_take_a_job));
  queue_.emplace(*spec.jobs, spec.seed, pods_.size(), usable);
  warm_up();
}

void Jobs::warm_up() {
  for (Instant when = world_.now() - warm_up_rounds * world_.spec().jobs->longest; when <= world_.now();) {
    dispatch(when);
    Instant next = Instant::max();
    for (const Instant free_at : free_at_) {
      if (free_at > when) next = std::min(next, free_at);
    }
    when = next;
  }
}

void Jobs::offer() {
  if (!queue_) return;
  world_.agenda().quietly_at(world_.now(), [this] { ledger_.jobs_on_mixed_drivers += dispatch(world_.now()); });
}

std::size_t Jobs::dispatch(Instant when) {
  std::vector<std::size_t> free;
  std::size_t busy = 0;
  for (std::size_t pod = 0; pod < pods_.size(); ++pod) {
    if (free_at_[pod] > when) {
      ++busy;
    } else if (can_take_a_job(pods_[pod])) {
      free.push_back(pod);
    }
  }
  std::size_t mixed = 0;
  for (const JobQueue::Start& job : queue_->take(std::move(free), busy)) {
    const Instant ends = when + job.length;
    for (const std::size_t pod : job.pods) free_at_[pod] = ends;
    if (ends <= world_.now()) continue;
    std::vector<ComputeTray*> trays;
    for (const std::size_t pod : job.pods) {
      for (const auto& tray : pods_[pod]->trays()) {
        if (tray->is_in_service()) trays.push_back(tray.get());
      }
    }
    if (has_mixed_drivers(trays)) ++mixed;
    start(std::move(trays), ends, true);
  }
  return mixed;
}

void Jobs::start(std::vector<ComputeTray*> trays, Instant ends, bool has_time_limit) {
  const std::uint64_t id = ++last_id_;
  std::vector<std::string_view> names;
  names.reserve(trays.size());
  for (ComputeTray* tray : trays) {
    tray->node().job = id;
    tray->node().job_ends = ends;
    tray->note_use();
    names.emplace_back(tray->name());
  }
  running_.emplace(id, Running{std::move(trays), fold_host_list(names), ends, has_time_limit});
  world_.agenda().quietly_at(ends, [this, id] { end(id); });
}

void Jobs::end(std::uint64_t id) {
  const auto found = running_.find(id);
  if (found == running_.end()) return;
  for (ComputeTray* tray : found->second.trays) {
    // The next job may have begun in the same moment.
    if (tray->node().job == id) tray->node().job_ends = world_.now();
    tray->note_use();
  }
  running_.erase(found);
  offer();
}

void Jobs::interrupt(std::uint64_t id) {
  const auto found = running_.find(id);
  if (found != running_.end() && !std::exchange(found->second.is_interrupted, true)) ++ledger_.jobs_interrupted;
}

void Jobs::cancel(std::uint64_t id) {
  if (!running_.contains(id)) return;
  interrupt(id);
  end(id);
  for (std::size_t pod = 0; pod < pods_.size(); ++pod) free_at_[pod] = pods_[pod]->last_job_ends();
}

JobLedger Jobs::ledger() const {
  JobLedger total = ledger_;
  for (const Pod* pod : pods_) {
    const Pod::DrainCost cost = pod->drain_cost();
    total.gpu_time_draining += cost.draining;
    total.gpu_time_idle += cost.idle;
  }
  return total;
}

}  // namespace podwave::emulator
