#include "cli/usage/usage.hpp"

namespace podwave::cli {

void declare_images(Command& /*root*/) {}

}  // namespace podwave::cli
