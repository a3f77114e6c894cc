#include "adapters/emulator/blueprint.hpp"

namespace podwave::emulator::models {

Blueprint gb200_catalina() {
  return {.racks = 2, .trays = {18}, .switches = {9}, .gpu = {.per_tray = 2}};
}

}  // namespace podwave::emulator::models
