#include "adapters/loads/load.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "adapters/host/quoting.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::loads {
namespace {

using namespace std::chrono_literals;
using enum Load::Samples;

std::string sleep_command(Duration duration) {
  return fmt::format("sleep {:.3f}", to_seconds(duration));
}

PowerLimits limits_as_found(const GpuSettings& found) {
  PowerLimits limits;
  for (const PowerSetting& gpu : found) limits[gpu.index] = gpu.limit.value();
  return limits;
}

/// A site's own cap is never raised, so the drop is from whichever is lower.
PowerLimits limits_in_trough(const Load& load, const GpuSettings& found) {
  PowerLimits limits;
  for (const PowerSetting& gpu : found) {
    const double crest = std::min<double>(gpu.limit.value(), load.watts);
    limits[gpu.index] = std::max(std::round(crest * (1 - load.rule.depth.fraction())), gpu.least_limit.value_or(0));
  }
  return limits;
}

/// Samples the load, and then pulses it for as long as the process `$1` lives. It ends even if no signal reaches it.
std::string companion_script(const Load& load, const host::Job& job, const GpuSettings& found,
                             const LoadCommands& commands) {
  const auto file = [&](Load::Samples samples) { return host::quote(samples_file(job, samples)); };
  const std::string sampler =
      fmt::format("{} >{} &\n{}\nkill $!", commands.sampler, file(sustained), sleep_command(load.rule.sustained));
  // It stays, so that whatever the sampler has left behind is ended with it.
  if (!load.has_pulses()) return sampler + "\nwhile kill -0 $1 2>/dev/null; do sleep 5; done";
  // Each half is timed by a sleep beside it, so that a slow tool does not stretch the period. A level is sampled
  // just before it is left, when the reading's one-second average has settled.
  const auto half = [&](Load::Samples level, const PowerLimits& next) {
    return fmt::format("{} &\n{} >>{}\n{}\nwait $!\n", sleep_command(load.rule.period / 2), commands.sample,
                       file(level), join(commands.set_limits(next, next.size()), "\n"));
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

std::vector<std::string> LoadCommands::set_limits(const PowerLimits& limits, std::size_t gpus) const {
  std::map<double, std::vector<std::string>> groups;
  for (const auto& [index, watts] : limits) groups[watts].push_back(std::to_string(index));
  std::vector<std::string> commands;
  commands.reserve(groups.size());
  for (const auto& [watts, members] : groups) {
    commands.push_back(set_limit(members.size() == gpus ? std::vector<std::string>{} : members, watts));
  }
  return commands;
}

std::chrono::seconds Load::sample_interval() const {
  return std::chrono::floor<std::chrono::seconds>(std::clamp<Duration>(rule.sustained / 10, 1s, 15s));
}

std::string Load::script(const host::Job& job, const GpuSettings& found, const LoadCommands& commands) const {
  const std::string companion =
      fmt::format("sh -c {} sh $load", host::quote(companion_script(*this, job, found, commands)));
  std::string restore;
  if (has_pulses()) {
    for (const std::string& line : commands.set_limits(limits_as_found(found), found.size()))
      restore += line + " >&2\n";
  }
  return fmt::format(
      "{}{} &\n"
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
      commands.preparation, host::time_limited(longest(), commands.load), host::time_limited(longest(), companion),
      job.await_endable(), restore);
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

}  // namespace podwave::adapters::loads
