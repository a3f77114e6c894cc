#pragma once

#include "cli/exit_code.hpp"
#include "cli/render/console.hpp"
#include "orchestrator/records.hpp"

namespace podwave::cli {

Lines describe_report(const RolloutSnapshot& rollout, Instant now);
boost::json::object report_json(const RolloutSnapshot& rollout, Instant now);

/// The halts, the pause, and the pods that did not simply update.
Lines describe_trouble(const RolloutSnapshot& rollout);

/// For a rollout that has come to rest.
ExitCode exit_code_of(const RolloutSnapshot& rollout);

/// The command that continues the rollout, in backquotes.
std::string command_to_continue(const RolloutRecord& rollout);

}  // namespace podwave::cli
