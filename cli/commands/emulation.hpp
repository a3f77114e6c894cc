#pragma once

#include "adapters/emulator/site.hpp"
#include "cli/commands/commands.hpp"

// The commands that work on emulated racks.
namespace podwave::cli {

struct FaultOptions {
  emulator::Faults faults = emulator::Faults::none;
  std::optional<emulator::BadRelease> bad_release;
  std::optional<std::uint64_t> seed;
  std::optional<emulator::JobMix> jobs;
};

struct RehearseOptions {
  std::string release;
  std::string policy;
  FaultOptions faults{emulator::Faults::standard};
  Selector selector;
  /// A file for its history.
  std::string keep;
};
ExitCode run_rehearse(const RehearseOptions& options, const Console& console);

struct LabInitOptions {
  std::string folder;
  std::string pods;
  int speed = 200;
  bool full_size = false;
  /// "PODS=RELEASE".
  std::vector<std::string> starts;
};
ExitCode run_lab_init(const LabInitOptions& options, const Console& console);

struct LabServeOptions {
  FaultOptions faults;
  std::string policy;
  bool effects = false;
  bool requests = false;
  bool own_scheduler = false;
  /// "DEVICE=KIND".
  std::vector<std::string> defects;
  std::vector<std::string> swaps;
};
ExitCode run_lab_serve(const LabServeOptions& options, const Console& console);

struct LabTruthOptions {};
ExitCode run_lab_truth(const LabTruthOptions& options, const Console& console);

}  // namespace podwave::cli
