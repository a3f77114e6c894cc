#pragma once

#include "adapters/access/attempt.hpp"
#include "adapters/amd/smi.hpp"
#include "adapters/loads/load.hpp"

namespace podwave::adapters::amd {

constexpr std::string_view usual_rvs = "/opt/rocm/bin/rvs";

/// `amd.stress`: RVS's `iet` is the load, and `amd-smi` samples and pulses it.
io::Task<Success> measure_stress(Attempt& attempt);

/// How one host runs the load.
struct LoadSetup {
  std::string rvs{usual_rvs};
  std::string workload;
  CapSyntax syntax = CapSyntax::watts;
  loads::GpuSettings gpus;

  [[nodiscard]] loads::LoadCommands commands(const loads::Load& load, const host::Job& job) const;
};

}  // namespace podwave::adapters::amd
