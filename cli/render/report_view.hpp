#pragma once

#include <span>

#include "cli/exit_code.hpp"
#include "cli/render/layout.hpp"
#include "orchestrator/summary.hpp"

namespace boost::json {
class value;
}

namespace podwave::cli {

/// Some of a rollout's pods, such as a building's.
struct PodGroup {
  std::string name;
  Summary summary;
};

Lines describe_report(const RolloutSnapshot& rollout, Instant now, std::span<const PodGroup> groups = {});
/// Percentiles, by wave and for those groups.
Table times_table(const RolloutSnapshot& rollout, Instant now, std::span<const PodGroup> groups);

boost::json::object report_json(const RolloutSnapshot& rollout, Instant now);
boost::json::object pods_json(const Summary& summary);
boost::json::object percentiles_json(const Percentiles& times);
boost::json::value seconds_json(const std::optional<Duration>& duration);

/// The halts, the pause, and the pods that did not simply update.
Lines describe_trouble(const RolloutSnapshot& rollout);

/// What a person can do about an update that has halted. Empty for any other rollout.
std::string advice_after_halt(const RolloutSnapshot& rollout);
/// For a rollout that has come to rest.
ExitCode exit_code_of(const RolloutSnapshot& rollout);

/// The command that continues the rollout, in backquotes.
std::string command_to_continue(const RolloutRecord& rollout);

}  // namespace podwave::cli
