#include "adapters/operations.hpp"

namespace podwave::adapters::pensando {

OperationTable offered_operations() {
  return {};
}

}  // namespace podwave::adapters::pensando
