#include "cli/usage/usage.hpp"

namespace podwave::cli {

void declare_import(Command& /*root*/) {}

}  // namespace podwave::cli
