#include "adapters/loads/stress.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "adapters/host/jobs.hpp"
#include "adapters/host/quoting.hpp"
#include "adapters/loads/load_record.hpp"
#include "adapters/loads/lookout.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::loads {
namespace {

using namespace std::chrono_literals;
using enum TestResult::Status;

constexpr Duration time_to_end = 3min;
/// Shorter, because the other trays' loads go on until the engine hears of the danger.
constexpr Duration time_to_end_in_danger = 30s;

GpuSpec gpus_of(const Attempt& attempt) {
  const RoleSpec* role = attempt.action().profile->role(attempt.device().role);
  if (role == nullptr || role->gpus.watts <= 0)
    refuse("the profile does not give the GPUs' watts; set `watts` in its role's `gpus`");
  return role->gpus;
}

/// Those of the GPUs that answer whose limit is another than the one wanted.
PowerLimits strayed(const PowerLimits& wanted, const GpuSettings& gpus) {
  PowerLimits limits;
  for (const PowerSetting& gpu : gpus) {
    const auto found = wanted.find(gpu.index);
    if (found != wanted.end() && std::abs(gpu.limit.value_or(0) - found->second) >= 1) limits.insert(*found);
  }
  return limits;
}

class Stress {
 public:
  Stress(Attempt& attempt, LoadedGpus& gpus)
      : attempt_(attempt),
        gpus_(gpus),
        fleet_(attempt.peers().fleet()),
        spec_(gpus_of(attempt)),
        load_{spec_.watts, attempt.action().load, attempt.action().pulse_delay},
        runner_(attempt),
        record_(LoadRecord::from(attempt.action().before.value_or(Reading{}), fleet_)) {}

  io::Task<Success> measure() {
    Lookout lookout{attempt_};
    const bool has_begun = co_await runner_.has_begun();
    if (!has_begun) {
      const bool began = co_await begin(lookout);
      if (!began) co_return measured();
    }
    // What a BMC logged meanwhile is not seen, and pulses are when it would have.
    const bool went_unwatched =
        attempt_.now() > (has_begun ? record_.began + load_.rule.sustained : load_ends() + lookout.unread_limit());

    std::optional<host::JobState> job;
    if (!record_.was_ended) job = co_await follow(lookout);
    if (job) co_await lookout.look_at_all();
    found_.hazards = lookout.found();
    if (record_.alarm) found_.hazards.alarms.push_back(*record_.alarm);
    if (!found_.hazards.alarms.empty()) {
      co_await leave_danger();
      co_return measured();
    }

    if (!job) co_await end(time_to_end);
    const GpuSettings after = co_await restore_limits();
    if (lookout.must_end_load()) co_return measured();
    if (!job) fail("the load was ended early");
    if (job->kind != host::JobState::Kind::finished) fail("the load was cut short, or never began");
    if (went_unwatched) fail("the load ran while podwave was not there to read the sensors");
    co_await read_results(job->output, after);
    co_return measured();
  }

  io::Task<Success> end_only() {
    const bool was_running = co_await end(time_to_end);
    if (!record_.limits.empty()) co_await restore_limits();
    co_return noted(was_running ? "the load was ended" : "no load was running");
  }

 private:
  [[nodiscard]] Instant load_ends() const { return record_.began + load_.rule.length(); }
  [[nodiscard]] LoadCommands commands() const { return gpus_.commands(load_, runner_.job()); }

  [[nodiscard]] Success measured() const {
    Success success{.measurement = found_, .output = gpus_.transcript().text()};
    success.output += redfish::describe(fleet_, found_.hazards);
    return success;
  }

  io::Task<io::CommandOutput> run_as_root(std::string program) {
    const std::string command = runner_.shell().as_root(program);
    io::CommandOutput output = co_await runner_.shell().run(command);
    gpus_.transcript().add(command, output);
    co_return output;
  }

  bool check_all_answer(const GpuSettings& gpus) {
    if (std::ssize(gpus) >= spec_.count) return true;
    found_.tests.push_back({"GPU presence", failed, fmt::format("{} of {} GPUs answer", gpus.size(), spec_.count)});
    return false;
  }

  /// False, with the reason in what was found, if the load cannot or must not be run.
  io::Task<bool> begin(Lookout& lookout) {
    const auto earlier = co_await runner_.earlier_result();
    if (earlier) co_return true;
    // This also notes where the BMCs' logs stand, so that a droop at the load's very start counts.
    co_await lookout.look_at_all();
    found_.hazards = lookout.found();
    if (lookout.must_end_load()) co_return false;
    const GpuSettings gpus = co_await gpus_.read_settings();
    if (!check_all_answer(gpus)) co_return false;
    const auto faults = co_await gpus_.read_faults();
    record_ = {.job = runner_.job().name, .began = attempt_.now()};
    if (faults && !faults->empty()) record_.last_fault = faults->back().text;
    for (const PowerSetting& gpu : gpus) {
      if (gpu.slowed) record_.slowed[gpu.index] = *gpu.slowed;
      if (gpu.limit && load_.has_pulses()) record_.limits[gpu.index] = *gpu.limit;
    }
    if (load_.has_pulses() && record_.limits.size() < gpus.size()) {
      found_.tests.push_back({"pulse", not_run, "the GPUs' power limits cannot be read"});
      co_return false;
    }
    const std::string effect = fmt::format("run {} at {} W", gpus_.names().effect, load_.watts);
    const std::string script = load_.script(runner_.job(), gpus, commands());
    const bool was_acknowledged = co_await runner_.start_at_once(effect, script, record_.reading(fleet_));
    if (was_acknowledged) record_.began = attempt_.now();
    co_return true;
  }

  /// Until the job is over. Nothing if the load must be ended first.
  io::Task<std::optional<host::JobState>> follow(Lookout& lookout) {
    const Instant deadline = std::max(record_.began + load_.longest(), attempt_.now()) + time_to_end;
    // The first look finds a load that could not start.
    Instant next_job_look = std::min(record_.began + 10s, load_ends());
    while (attempt_.now() < deadline) {
      co_await attempt_.sleep_until(std::min(lookout.next_look(load_ends()), next_job_look));
      if (attempt_.now() >= lookout.next_look(load_ends())) co_await lookout.look();
      if (lookout.must_end_load()) co_return std::nullopt;
      if (attempt_.now() < next_job_look) continue;
      auto job = co_await runner_.look();
      if (job && job->kind != host::JobState::Kind::busy) co_return job;
      const Duration left = load_ends() + 250ms - attempt_.now();
      next_job_look = attempt_.now() + (left > 0s ? std::min<Duration>(left, 1min) : std::max<Duration>(-left / 8, 2s));
    }
    co_return std::nullopt;
  }

  io::Task<bool> end(Duration allowed) {
    record_.was_ended = true;
    return host::end_job(attempt_, record_.reading(fleet_), allowed);
  }

  /// The alarm is reported even if the host is gone, as it may be after a leak.
  io::Task<> leave_danger() {
    record_.alarm = std::ranges::min(found_.hazards.alarms, {}, &Alarm::kind);
    attempt_.set_patience(time_to_end_in_danger);
    try {
      co_await end(time_to_end_in_danger);
      co_await restore_limits();
      co_await read_samples();
    } catch (const Failed& trouble) {
      found_.tests.push_back({"load's end", failed, printable(trouble.what())});
    }
  }

  /// The script has done it, unless it was killed. Returns the GPUs as they are left.
  io::Task<GpuSettings> restore_limits() {
    for (int sends = 0;; ++sends) {
      GpuSettings gpus = co_await gpus_.read_settings();
      const PowerLimits limits = strayed(record_.limits, gpus);
      if (limits.empty()) co_return gpus;
      if (sends == most_sends) {
        const auto& [index, watts] = *limits.begin();
        attempt_.give_up(fmt::format("cannot put the power limit of GPU {} back to {} W", index, watts));
      }
      co_await attempt_.intend_to_undo("restore the GPUs' power limits", record_.reading(fleet_));
      const std::vector<std::string> lines = commands().set_limits(limits, record_.limits.size());
      for (const std::string& command : lines) co_await run_as_root(command);
    }
  }

  io::Task<std::vector<std::string>> read_samples() {
    LoadSamples samples;
    for (const Load::Samples level : levels) {
      if (level != Load::Samples::sustained && !load_.has_pulses()) continue;
      const std::string command = "cat " + host::quote(samples_file(runner_.job(), level));
      const io::CommandOutput output = co_await run_as_root(command);
      samples[level] = gpus_.parse_samples(output.out);
    }
    found_.gpus = load_.powers(samples);
    co_return gpus_.slowdowns(samples);
  }

  io::Task<> read_results(const io::CommandOutput& job, const GpuSettings& after) {
    gpus_.transcript().add(commands().load, job);
    check_all_answer(after);
    std::vector<std::string> slowdowns = co_await read_samples();
    // The counters also catch a slowdown between two samples.
    if (slowdowns.empty()) slowdowns = counted_slowdowns(after);
    if (!slowdowns.empty()) found_.tests.push_back({"slowdown", failed, join(slowdowns, "; ")});
    const auto faults = co_await gpus_.read_faults();
    check_new_faults(faults);

    const auto tests = gpus_.parse_result(job);
    if (tests) {
      found_.tests.insert(found_.tests.end(), tests->begin(), tests->end());
    } else if (std::ranges::count(found_.tests, failed, &TestResult::status) == 0) {
      fail(fmt::format("cannot read what {} printed ({})", gpus_.names().program, host::describe(job)));
    } else {
      found_.tests.push_back({gpus_.names().test, not_run, host::describe(job)});
    }
  }

  [[nodiscard]] std::vector<std::string> counted_slowdowns(const GpuSettings& after) const {
    std::vector<std::string> lines;
    for (const PowerSetting& gpu : after) {
      const auto before = record_.slowed.find(gpu.index);
      if (before == record_.slowed.end()) continue;
      const double more = gpu.slowed.value_or(0) - before->second;
      if (more > 0) lines.push_back(gpus_.describe_slowdown(gpu.index, more));
    }
    return lines;
  }

  void check_new_faults(const std::optional<std::vector<DriverFault>>& faults) {
    if (!faults) return found_.tests.push_back({gpus_.names().faults, not_run, "the kernel's log cannot be read"});
    const auto last_old = std::ranges::find(faults->rbegin(), faults->rend(), record_.last_fault, &DriverFault::text);
    const auto serious = std::ranges::find_if(last_old.base(), faults->end(), &DriverFault::is_serious);
    if (serious != faults->end()) found_.tests.push_back({gpus_.names().faults, failed, serious->text});
  }

  static constexpr std::array levels{Load::Samples::sustained, Load::Samples::crests, Load::Samples::troughs};

  Attempt& attempt_;
  LoadedGpus& gpus_;
  const Fleet& fleet_;
  GpuSpec spec_;
  Load load_;
  host::JobRunner runner_;
  LoadRecord record_;
  StressMeasurement found_;
};

}  // namespace

io::Task<Success> run_stress(Attempt& attempt, LoadedGpus& gpus) {
  Stress stress{attempt, gpus};
  if (attempt.action().end_load) co_return co_await stress.end_only();
  co_return co_await stress.measure();
}

}  // namespace podwave::adapters::loads
