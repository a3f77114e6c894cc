#include "adapters/emulator/blueprint.hpp"

namespace podwave::emulator::models {

Blueprint vr_nvl72() {
  return {.trays = {18}, .switches = {9}, .gpu = {.per_tray = 4}};
}

}  // namespace podwave::emulator::models
