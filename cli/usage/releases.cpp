#include "cli/usage/usage.hpp"

namespace podwave::cli {

void declare_releases(Command& /*root*/) {}

}  // namespace podwave::cli
