#pragma once

#include "adapters/access/attempt.hpp"
#include "adapters/amd/afmctl.hpp"
#include "adapters/amd/kernel.hpp"
#include "adapters/amd/smi.hpp"
#include "adapters/host/shell.hpp"
#include "adapters/host/transcript.hpp"

namespace podwave::adapters::amd {

/// What joins the GPUs: a rack's switches, or the links of one baseboard.
enum class Fabric { ifoe, xgmi };
constexpr auto enum_names(Fabric /*tag*/) {
  return words("ifoe", "xgmi");
}

/// By the setting `fabric`.
Fabric fabric_of(const Attempt& attempt);
const GpuSpec& gpu_spec_of(const Attempt& attempt);

/// Reads a host's GPUs as root, and keeps what the tools printed. A tool that hangs fails the errand.
class Reader {
 public:
  Reader(Errand& errand, const Device& device) : shell_(errand, os_of(device)) {}

  [[nodiscard]] host::Shell& shell() { return shell_; }
  /// One program with its arguments.
  io::Task<io::CommandOutput> run(std::string program);

  /// Asks again for text if the JSON is damaged.
  io::Task<SmiReply> smi(std::string arguments);
  io::Task<KernelState> kernel_state();
  /// Since the host started. Nothing if the kernel's log cannot be read.
  io::Task<std::optional<std::vector<DriverFault>>> driver_faults();

  /// These two fail if afmctl lists nothing.
  io::Task<std::vector<FabricDevice>> fabric_devices();
  io::Task<std::map<std::string, std::vector<Port>>> ports(const std::vector<FabricDevice>& devices);
  /// From `afmctl show port statistics fec`.
  io::Task<std::map<std::string, std::map<long, long>>> port_counter(std::string counter);

  [[nodiscard]] Success measured(Measurement measurement) const;

  host::Transcript transcript;

 private:
  /// For output that is too long to keep.
  io::Task<io::CommandOutput> run_unrecorded(std::string program);
  void record_digest(std::string_view program, io::CommandOutput output, std::string digest);

  host::Shell shell_;
};

}  // namespace podwave::adapters::amd
