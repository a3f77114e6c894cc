#include "adapters/schedulers/slurm_jobs.hpp"

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/schedulers/slurm_nodes.hpp"
#include "plans/base/text.hpp"
#include "plans/ranges.hpp"

namespace podwave::adapters::slurm {
namespace {

using namespace std::chrono_literals;
using Job = SchedulerClient::Overview::Job;

/// "[[days-]hours:]minutes:seconds". Nothing for UNLIMITED and NOT_SET.
std::optional<Duration> parse_time_left(std::string_view text) {
  // A job that has outrun its limit.
  if (text == "INVALID") return 0s;
  if (text.size() > std::string_view{"99999-00:00:00"}.size()) return std::nullopt;
  const auto dash = text.find('-');
  const bool has_days = dash != std::string_view::npos;
  const std::optional<long> days = has_days ? parse_integer(text.substr(0, dash)) : 0;
  const auto parts = split(has_days ? text.substr(dash + 1) : text, ':');
  if (!days || parts.size() < 2 || parts.size() > 3) return std::nullopt;
  long seconds = 0;
  for (const std::string_view part : parts) {
    const auto number = parse_integer(part);
    if (!number || *number < 0 || *number >= 60) return std::nullopt;
    seconds = seconds * 60 + *number;
  }
  return *days * Duration{24h} + std::chrono::seconds{seconds};
}

std::optional<Job> parse_job(std::string_view line, Instant now) {
  const auto fields = split(line, '|');
  // The id becomes an argument of scancel.
  if (fields.size() != 3 || fields[0].starts_with('-') || !parse_integer(fields[0])) return std::nullopt;
  Job job{.id = std::string{fields[0]}};
  if (const auto left = parse_time_left(fields[1])) job.ends = now + *left;
  try {
    if (!fields[2].empty()) job.nodes = expand_ranges(fields[2]);
  } catch (const InputError&) {
    return std::nullopt;
  }
  return job;
}

}  // namespace

Result<std::vector<Job>, Silence> parse_jobs(std::string_view text, Instant now) {
  std::vector<Job> jobs;
  for (const std::string_view line : split(text, '\n')) {
    if (trim(line).empty()) continue;
    std::optional<Job> job = parse_job(trim(line), now);
    if (!job) return Silence{.message = fmt::format("squeue printed \"{}\", which is no job", printable(line, 200))};
    jobs.push_back(std::move(*job));
  }
  return jobs;
}

SchedulerClient::Nodes parse_held_by_others(std::string_view text) {
  SchedulerClient::Nodes nodes;
  for (const std::string_view line : split(text, '\n')) {
    // A line without the bar is the rest of a reason.
    const auto bar = line.find('|');
    if (bar != std::string_view::npos && !line.substr(bar + 1).starts_with(own_reason)) {
      nodes.emplace_back(trim(line.substr(0, bar)));
    }
  }
  return nodes;
}

}  // namespace podwave::adapters::slurm
