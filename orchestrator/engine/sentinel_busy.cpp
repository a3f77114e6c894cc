#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "orchestrator/engine/sentinel_parts.hpp"
#include "orchestrator/gates/statistical_rules.hpp"
#include "plans/base/text.hpp"

namespace podwave::sentinel {
namespace {

using namespace std::chrono_literals;

/// Between readings that are further apart, nothing is known.
constexpr Duration longest_busy_gap = 5min;
/// An event shows a little after it happened, and by then its job's GPUs read as idle.
constexpr Duration event_lag = 2min;
constexpr Duration readings_kept_for = 15min;

double hours_of(Duration time) {
  return to_seconds(time) / 3600;
}

}  // namespace

double BusyGauge::hours_wanted() const {
  const Rollout& rollout = post_.rollout;
  if (!rollout.record().bake_ends || !post_.has_updated_pods()) return 0;
  return busy_hours_after(rollout.plan(), rollout.policy(), rollout.record().wave);
}

bool BusyGauge::is_counting() const {
  return hours_of(post_.rollout.record().busy_gpu_time) < hours_wanted();
}

void BusyGauge::advance(bool weighs_interruptions) {
  wake_.reset();
  const bool counts = is_counting();
  if (!has_query(post_.site.fleet, &Prometheus::busy)) {
    if (counts) read_jobs();
  } else if (counts || weighs_interruptions) {
    if (poll_.is_due(post_.now(), poll_interval))
      poll_.ask(post_.site.inquirer, CurrentValues{post_.site.fleet.prometheus->busy}, post_.now());
    wake_ = poll_.next(poll_interval);
  }
}

std::optional<Instant> BusyGauge::wake() const {
  if (!post_.rollout.is_forecast()) return is_counting() ? sooner(wake_, deadline_ahead()) : wake_;
  const auto wait = hold_in_forecast();
  return wait ? wait->until : std::nullopt;
}

std::optional<Instant> BusyGauge::deadline_ahead() const {
  return post_.evidence_deadline() > post_.now() ? std::optional{post_.evidence_deadline()} : std::nullopt;
}

void BusyGauge::read_jobs() {
  Outlook& outlook = post_.site.outlook;
  wake_ = outlook.keep_fresh(post_.site.out);
  error_ = printable(outlook.workload().error, 300);
  if (!error_.empty()) return last_count_.reset();
  // The time of the next reading tells one reading from another. There is none while one is under way.
  if (!wake_ || std::exchange(counted_reading_, wake_) == wake_) return;
  post_.recount();
  double gpus = 0;
  for (const std::size_t position : post_.updated_pods()) {
    if (outlook.last_job(post_.rollout.pod_id(position)) == nullptr) continue;
    for (const DeviceId node : post_.serving_nodes(position)) gpus += post_.site.fleet[node].gpus;
  }
  count(post_.now(), gpus);
}

void BusyGauge::take(const Finding& finding) {
  if (!poll_.accept(finding)) return;
  const Fleet& fleet = post_.site.fleet;
  Reading reading{*poll_.asked(), std::vector<float>(fleet.devices().size(), -1)};
  std::size_t nodes = 0;
  for (const Series& series : finding.series) {
    if (!series.device) continue;
    const double share = std::clamp(series.samples.back().value, 0.0, 1.0);
    reading.shares[series.device->index()] = static_cast<float>(share);
    ++nodes;
  }
  error_ = finding.error.empty() && nodes == 0 ? "the `busy` query names no node of the fleet"
                                               : printable(finding.error, 300);
  if (!error_.empty()) return last_count_.reset();

  if (is_counting()) {
    post_.recount();
    double gpus = 0;
    for (const std::size_t position : post_.updated_pods()) {
      for (const DeviceId node : post_.serving_nodes(position))
        gpus += fleet[node].gpus * std::max<double>(reading.shares[node.index()], 0);
    }
    count(reading.at, gpus);
  }
  readings_.push_back(std::move(reading));
  while (readings_.front().at + readings_kept_for < readings_.back().at) readings_.pop_front();
}

void BusyGauge::count(Instant at, double busy_gpus) {
  const auto last = std::exchange(last_count_, Sample{at, busy_gpus});
  const std::size_t wave = post_.rollout.record().wave;
  if (std::exchange(counted_wave_, wave) != wave || !last || at - last->at > longest_busy_gap) return;
  const Duration time = scaled(at - last->at, std::min(last->value, busy_gpus));
  if (time > Duration{}) post_.rollout.add_busy_gpu_time(time);
}

const BusyGauge::Reading* BusyGauge::reading_before(Instant event) const {
  const auto found = std::find_if(readings_.rbegin(), readings_.rend(),
                                  [&](const Reading& reading) { return reading.at + event_lag <= event; });
  return found != readings_.rend() && event - found->at <= longest_busy_gap ? &*found : nullptr;
}

std::optional<Hold> BusyGauge::hold() const {
  if (post_.rollout.is_forecast()) return hold_in_forecast();
  if (!is_counting()) return std::nullopt;
  return Hold{.reason = fmt::format("the updated pods to have been busy for {:.10g} GPU-hours ({:.0f} so far{})",
                                    hours_wanted(), std::floor(hours_of(post_.rollout.record().busy_gpu_time)),
                                    error_.empty() ? "" : "; " + error_),
              .since = post_.closing_since(),
              .until = post_.evidence_deadline()};
}

std::optional<Hold> BusyGauge::hold_in_forecast() const {
  if (hours_wanted() == 0) return std::nullopt;
  const Rollout& rollout = post_.rollout;
  std::size_t gpus = 0;
  for (const std::size_t position : post_.updated_pods()) gpus += rollout.plan().pods[position].gpus;
  if (gpus == 0) return std::nullopt;
  const Instant began = post_.closing_since() - rollout.bake_of(rollout.record().wave);
  const Instant enough = began + scaled(1h, hours_wanted() / static_cast<double>(gpus));
  if (enough <= post_.now()) return std::nullopt;
  return Hold{.reason = "the updated pods' busy GPU-hours", .since = began, .until = enough};
}

void BusyGauge::pause_if_overdue() {
  if (!is_counting() || deadline_ahead()) return;
  Rollout& rollout = post_.rollout;
  rollout.pause(
      fmt::format("it waited {} for {}. Ways on: a longer `gates.deadline` or fewer GPU-hours by `{}`, and "
                  "resume; or `{}`",
                  format_duration(rollout.policy().evidence_deadline), hold()->reason,
                  rollout.command("amend --policy FILE"), rollout.command("abort")));
}

}  // namespace podwave::sentinel
