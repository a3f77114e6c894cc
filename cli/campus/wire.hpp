#pragma once

#include <functional>

#include "orchestrator/action.hpp"
#include "plans/plan.hpp"

// What passes between a site's processes, as text. Pods and devices go by their names. It lasts only while an action
// runs, so it is no format: both ends must be the same podwave, and decoding throws InputError if they are not, or if
// their fleet files differ in what it concerns.
namespace podwave::cli::wire {

/// The action's pointers are into `plan`.
std::string encode(const Action& action, RolloutId rollout, const Plan& plan, const Fleet& fleet);
Action decode_action(std::string_view text, const std::function<const Plan&(RolloutId)>& plan_of, const Fleet& fleet);

using ActionReport = std::variant<Intent, Outcome, Uploaded>;
std::string encode(const ActionReport& report, const Fleet& fleet);
ActionReport decode_report(std::string_view text, const Fleet& fleet);

std::string encode(const Reading& reading, const Fleet& fleet);
Reading decode_reading(std::string_view text, const Fleet& fleet);

/// What a command asks a worker to read.
struct Errand {
  enum class Kind { scan, logins, readiness, logs };

  Kind kind{};
  std::vector<DeviceId> devices;
  /// For `readiness`, as in a plan's file.
  std::string plan;
};
std::string encode(const Errand& errand, const Fleet& fleet);
Errand decode_errand(std::string_view text, const Fleet& fleet);

struct Findings {
  /// Why there are none, if so.
  std::string error;
  std::map<DeviceId, Observation> observations;
  std::vector<std::string> problems;
  std::map<std::string, std::string> logs;
};
std::string encode(const Findings& findings, const Fleet& fleet);
Findings decode_findings(std::string_view text, const Fleet& fleet);

}  // namespace podwave::cli::wire
