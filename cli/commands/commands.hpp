#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/commands/justification.hpp"
#include "cli/exit_code.hpp"
#include "cli/render/console.hpp"
#include "plans/base/enum_names.hpp"
#include "plans/selector.hpp"

// Each runs in the site's folder, and throws InputError or DeviceTrouble if it can do nothing.
namespace podwave::cli {

struct InitOptions {
  std::string folder = ".";
};
ExitCode run_init(const InitOptions& options, const Console& console);

struct CheckOptions {
  std::vector<std::string> files;
};
ExitCode run_check(const CheckOptions& options, const Console& console);

struct PlatformsOptions {
  std::string name;
};
ExitCode run_platforms(const PlatformsOptions& options, const Console& console);

struct ScanOptions {
  Selector selector;
  bool skip_busy = false;
};
ExitCode run_scan(const ScanOptions& options, const Console& console);

struct PlanOptions {
  std::string release;
  std::string policy;
  std::string out;
  bool no_scan = false;
  std::optional<std::uint64_t> seed;
  Selector selector;
  std::vector<std::string> canaries;
  std::vector<std::string> excluded;
  std::string steps_of;
};
ExitCode run_plan(const PlanOptions& options, const Console& console);

struct PreflightOptions {
  std::string plan;
};
ExitCode run_preflight(const PreflightOptions& options, const Console& console);

enum class Priority { normal, urgent };
constexpr auto enum_names(Priority /*tag*/) {
  return words("normal", "urgent");
}

struct ApplyOptions {
  std::string plan;
  std::string rollout;
  bool yes = false;
  bool detach = false;
  bool step = false;
  Priority priority = Priority::normal;
  /// Components.
  std::vector<std::string> without_way_back;
  Justification why;
};
ExitCode run_apply(const ApplyOptions& options, const Console& console);

struct ValidateOptions {
  Selector selector;
  std::string policy;
  bool yes = false;
  Justification why;
};
ExitCode run_validate(const ValidateOptions& options, const Console& console);

struct RollbackOptions {
  Selector selector;
  bool all = false;
  std::string rollout;
  /// A release file. Empty for what the pods were found with.
  std::string to;
  std::string policy;
  bool yes = false;
  Justification why;
};
ExitCode run_rollback(const RollbackOptions& options, const Console& console);

struct QuarantineListOptions {
  Selector selector;
};
ExitCode run_quarantine_list(const QuarantineListOptions& options, const Console& console);

struct QuarantineOptions {
  Selector selector;
  /// For a repair: a release file to go by where no baseline is known.
  std::string release;
  std::string policy;
  bool yes = false;
  Justification why;
};
ExitCode run_quarantine_add(const QuarantineOptions& options, const Console& console);
ExitCode run_quarantine_repair(const QuarantineOptions& options, const Console& console);
ExitCode run_quarantine_release(const QuarantineOptions& options, const Console& console);

struct EvidenceOptions {
  std::string device;
  std::string out;
  bool offline = false;
};
ExitCode run_evidence(const EvidenceOptions& options, const Console& console);

/// For every command that steers; each has only some of these.
struct SteerOptions {
  std::string rollout;
  Selector selector;
  /// A wave, a gate or a policy file.
  std::string subject;
  std::string length;
  Justification why;
};
ExitCode run_pause(const SteerOptions& options, const Console& console);
ExitCode run_resume(const SteerOptions& options, const Console& console);
ExitCode run_approve(const SteerOptions& options, const Console& console);
ExitCode run_abort(const SteerOptions& options, const Console& console);
ExitCode run_amend(const SteerOptions& options, const Console& console);
ExitCode run_override(const SteerOptions& options, const Console& console);
ExitCode run_stop(const SteerOptions& options, const Console& console);
ExitCode run_retry(const SteerOptions& options, const Console& console);
ExitCode run_skip(const SteerOptions& options, const Console& console);
ExitCode run_hold(const SteerOptions& options, const Console& console);
ExitCode run_unhold(const SteerOptions& options, const Console& console);

struct TrustOptions {
  Selector selector;
  bool yes = false;
  Justification why;
};
ExitCode run_trust(const TrustOptions& options, const Console& console);

}  // namespace podwave::cli
