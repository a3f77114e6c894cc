#include "adapters/emulator/blueprint.hpp"

namespace podwave::emulator::models {

Blueprint helios() {
  return {.trays = {18}, .switches = {6}, .gpu = {.per_tray = 4}};
}

}  // namespace podwave::emulator::models
