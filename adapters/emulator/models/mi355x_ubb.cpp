#include "adapters/emulator/blueprint.hpp"

namespace podwave::emulator::models {

Blueprint mi355x_ubb() {
  return {.trays = {1}, .gpu = {.per_tray = 8}};
}

}  // namespace podwave::emulator::models
