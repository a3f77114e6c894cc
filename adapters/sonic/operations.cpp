#include "adapters/operations.hpp"

namespace podwave::adapters::sonic {

OperationTable offered_operations() {
  return {};
}

}  // namespace podwave::adapters::sonic
