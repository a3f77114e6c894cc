#pragma once

#include "adapters/host/shell.hpp"
#include "adapters/host/transcript.hpp"

namespace podwave::adapters::nvidia {

/// Reads a host's GPUs, and keeps what the tools printed.
class GpuReader {
 public:
  explicit GpuReader(host::Shell& shell) : shell_(shell) {}

  io::Task<io::CommandOutput> run(std::string command);
  /// Asks again without any field that this driver does not know.
  io::Task<io::CommandOutput> query(std::string fields);
  /// Since the host started. Nothing if the kernel's log cannot be read.
  io::Task<std::optional<std::vector<DriverFault>>> driver_faults();

  [[nodiscard]] Success measured(Measurement measurement) const;

  host::Transcript transcript;

 private:
  host::Shell& shell_;
};

}  // namespace podwave::adapters::nvidia
