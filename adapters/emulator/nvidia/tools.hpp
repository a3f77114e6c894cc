#pragma once

#include "adapters/emulator/devices/tray_part.hpp"

namespace podwave::emulator {

shell::Job nvidia_smi(Host& host, shell::Call& call);
shell::Job dcgmi(Host& host, shell::Call& call);

inline Fitting nvidia_tools() {
  return programs({{"nvidia-smi", nvidia_smi}, {"dcgmi", dcgmi}},
                  {"nvidia-dcgm", "nvidia-dcgm-exporter", "nvidia-imex", "nvidia-persistenced"});
}

}  // namespace podwave::emulator
