#include "adapters/operations.hpp"

namespace podwave::adapters::shelves {

OperationTable offered_operations() {
  return {};
}

}  // namespace podwave::adapters::shelves
