#include "adapters/operations.hpp"

namespace podwave::adapters::mellanox {

OperationTable offered_operations() {
  return {};
}

}  // namespace podwave::adapters::mellanox
