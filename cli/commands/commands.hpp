#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "adapters/emulator/site.hpp"
#include "cli/exit_code.hpp"
#include "cli/render/console.hpp"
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
};
ExitCode run_scan(const ScanOptions& options, const Console& console);

struct PlanOptions {
  std::string release;
  std::string policy;
  std::string out;
  bool no_scan = false;
  std::optional<std::uint64_t> seed;
  Selector selector;
};
ExitCode run_plan(const PlanOptions& options, const Console& console);

struct ApplyOptions {
  std::string plan;
  std::string rollout;
  bool yes = false;
  std::string reason;
  std::string ticket;
};
ExitCode run_apply(const ApplyOptions& options, const Console& console);

struct StatusOptions {
  std::string rollout;
  bool watch = false;
};
ExitCode run_status(const StatusOptions& options, const Console& console);

struct WhyOptions {
  std::string name;
  std::string rollout;
};
ExitCode run_why(const WhyOptions& options, const Console& console);

struct ReportOptions {
  std::string rollout;
};
ExitCode run_report(const ReportOptions& options, const Console& console);

struct FaultOptions {
  emulator::Faults faults = emulator::Faults::none;
  std::optional<emulator::BadRelease> bad_release;
  std::optional<std::uint64_t> seed;
};

struct RehearseOptions {
  std::string release;
  std::string policy;
  FaultOptions faults{emulator::Faults::standard};
  Selector selector;
};
ExitCode run_rehearse(const RehearseOptions& options, const Console& console);

struct LabInitOptions {
  std::string folder;
  std::string pods;
  int speed = 200;
  bool full_size = false;
};
ExitCode run_lab_init(const LabInitOptions& options, const Console& console);

struct LabServeOptions {
  FaultOptions faults;
  std::string policy;
  bool effects = false;
};
ExitCode run_lab_serve(const LabServeOptions& options, const Console& console);

struct LabTruthOptions {};
ExitCode run_lab_truth(const LabTruthOptions& options, const Console& console);

}  // namespace podwave::cli
