#include "cli/usage/usage.hpp"

namespace podwave::cli {

void declare_drift(Command& /*root*/) {}

}  // namespace podwave::cli
