#include "adapters/emulator/blueprint.hpp"

namespace podwave::emulator::models {

Blueprint hgx_h100() {
  return {.trays = {1}, .gpu = {.per_tray = 8}};
}

}  // namespace podwave::emulator::models
