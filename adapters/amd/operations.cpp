#include "adapters/operations.hpp"

namespace podwave::adapters::amd {

OperationTable offered_operations() {
  return {};
}

}  // namespace podwave::adapters::amd
