#include "adapters/emulator/blueprint.hpp"

namespace podwave::emulator::models {

Blueprint redfish_server() {
  return {.trays = {1}};
}

}  // namespace podwave::emulator::models
