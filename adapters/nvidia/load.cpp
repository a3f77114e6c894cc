#include "adapters/nvidia/load.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "adapters/host/quoting.hpp"
#include "adapters/nvidia/dcgm.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::nvidia {
namespace {

using namespace std::chrono_literals;
using enum Load::Samples;

std::string sleep_command(Duration duration) {
  return fmt::format("sleep {:.3f}", to_seconds(duration));
}

std::string limit_lines(const PowerLimits& limits) {
  return join(limit_commands(limits, limits.size()), "\n");
}

PowerLimits limits_as_found(const std::vector<PowerSetting>& found) {
  PowerLimits limits;
  for (const PowerSetting& gpu : found) limits[gpu.index] = gpu.limit.value();
  return limits;
}

/// A site's own cap is never raised, so the drop is from whichever is lower.
PowerLimits limits_in_trough(const Load& load, const std::vector<PowerSetting>& found) {
  PowerLimits limits;
  for (const PowerSetting& gpu : found) {
    const double crest = std::min<double>(gpu.limit.value(), load.watts);
    limits[gpu.index] = std::max(std::round(crest * (1 - load.rule.depth.fraction())), gpu.least_limit.value_or(0));
  }
  return limits;
}

/// Samples the load, and then pulses it for as long as the process `$1` lives. It ends even if no signal reaches it.
std::string companion_script(const Load& load, const host::Job& job, const std::vector<PowerSetting>& found) {
  const std::string sample = query_command(power_sample_fields);
  const auto file = [&](Load::Samples samples) { return host::quote(samples_file(job, samples)); };
  const auto interval =
      std::chrono::floor<std::chrono::seconds>(std::clamp<Duration>(load.rule.sustained / 10, 1s, 15s));
  std::string sampler = fmt::format("{} -l {} >{} &\n{}\nkill $!", sample, interval.count(), file(sustained),
                                    sleep_command(load.rule.sustained));
  if (!load.has_pulses()) return sampler;
  // Each half is timed by a sleep beside it, so that a slow nvidia-smi does not stretch the period. A level is sampled
  // just before it is left, when the reading's one-second average has settled.
  const auto half = [&](Load::Samples level, const PowerLimits& next) {
    return fmt::format("{} &\n{} >>{}\n{}\nwait $!\n", sleep_command(load.rule.period / 2), sample, file(level),
                       limit_lines(next));
  };
  return fmt::format("{}\n{}\nwhile kill -0 $1 2>/dev/null; do\n{}{}done", sampler, sleep_command(load.pulse_delay),
                     half(crests, limits_in_trough(load, found)), half(troughs, limits_as_found(found)));
}

/// Those of the samples that were taken before `end`, when the nth was taken at `start` + n `period`.
std::vector<double> watts_before(Duration end, const std::vector<PowerSample>& samples, Duration start,
                                 Duration period) {
  std::vector<double> watts;
  for (const PowerSample& sample : samples) {
    if (start >= end) break;
    if (sample.watts) watts.push_back(*sample.watts);
    start += period;
  }
  return watts;
}

}  // namespace

std::vector<std::string> limit_commands(const PowerLimits& limits, std::size_t gpus) {
  std::map<double, std::vector<std::string>> groups;
  for (const auto& [index, watts] : limits) groups[watts].push_back(std::to_string(index));
  std::vector<std::string> commands;
  commands.reserve(groups.size());
  for (const auto& [watts, members] : groups) {
    const std::string choice = members.size() == gpus ? "" : " -i " + join(members, ",");
    commands.push_back(fmt::format("nvidia-smi{} -pl {}", choice, watts));
  }
  return commands;
}

std::string Load::command() const {
  const std::string parameters =
      fmt::format("{0}.is_allowed=true;{0}.test_duration={1};{0}.target_power={2}", load_test,
                  std::chrono::ceil<std::chrono::seconds>(rule.length()).count(), watts);
  // The load runs in DCGM's host engine. dcgmi stops it on SIGTERM, which `timeout` passes on; SIGKILL would not.
  return host::time_limited(longest(), fmt::format("{} -p {}", dcgm_command(load_test), host::quote(parameters)));
}

std::string Load::script(const host::Job& job, const std::vector<PowerSetting>& found) const {
  const std::string companion = fmt::format("sh -c {} sh $load", host::quote(companion_script(*this, job, found)));
  std::string restore;
  if (has_pulses()) {
    for (const std::string& line : limit_commands(limits_as_found(found), found.size())) restore += line + " >&2\n";
  }
  return fmt::format(
      "{} &\n"
      "load=$!\n"
      "{} >/dev/null &\n"
      "companion=$!\n"
      // A `timeout` that is signalled just as it starts can exit and leave its program running.
      "sleep 1\n"
      "{}"
      "kill $companion 2>/dev/null\n"
      "wait $companion 2>/dev/null\n"
      "{}"
      "exit $status",
      command(), host::time_limited(longest(), companion), job.await_endable(), restore);
}

std::vector<GpuPower> Load::powers(const std::map<Samples, PowerSamples>& samples) const {
  const Duration end = rule.length() - 1s;
  const Duration first_drop = rule.sustained + pulse_delay;
  std::map<int, GpuPower> gpus;
  for (const auto& [level, by_gpu] : samples) {
    for (const auto& [index, taken] : by_gpu) {
      GpuPower& gpu = gpus[index];
      gpu.index = index;
      if (level == sustained) gpu.watts = watts_before(end, taken, 0s, 0s);
      if (level == troughs) gpu.troughs = watts_before(end, taken, first_drop + rule.period / 2, rule.period);
      if (level == crests) gpu.crests = watts_before(end, taken, first_drop, rule.period);
    }
  }
  std::vector<GpuPower> listed;
  listed.reserve(gpus.size());
  for (auto& [index, gpu] : gpus) listed.push_back(std::move(gpu));
  return listed;
}

std::string samples_file(const host::Job& job, Load::Samples samples) {
  return fmt::format("{}/{}", job.folder(), name_of(samples));
}

std::vector<std::string> slowdowns_in(const std::map<Load::Samples, PowerSamples>& samples) {
  using namespace clock_reasons;
  struct Seen {
    long reasons = 0;
    int slowdowns = 0;
  };
  std::map<int, Seen> gpus;
  for (const auto& [level, by_gpu] : samples) {
    for (const auto& [index, taken] : by_gpu) {
      for (const PowerSample& sample : taken) {
        gpus[index].reasons |= sample.clock_reasons;
        if ((sample.clock_reasons & hardware_slowdown) != 0) ++gpus[index].slowdowns;
      }
    }
  }
  std::vector<std::string> lines;
  for (const auto& [index, seen] : gpus) {
    if ((seen.reasons & power_brake) != 0) {
      lines.push_back(fmt::format("GPU {} was slowed by the power brake", index));
    } else if ((seen.reasons & hardware_thermal) != 0) {
      lines.push_back(fmt::format("GPU {} was slowed for heat", index));
    } else if (seen.slowdowns > 1) {
      // NVML also sets this bit for a moment while the clocks change.
      lines.push_back(fmt::format("GPU {} was slowed by its hardware", index));
    }
  }
  return lines;
}

}  // namespace podwave::adapters::nvidia
