#include "cli/commands/release_inspect.hpp"
#include "cli/usage/usage.hpp"

namespace podwave::cli {

void declare_releases(Command& root) {
  Command release = root.family("release", "Draft and compare releases, and look into packages");

  auto [inspect, inspect_options] =
      release.add("inspect", "Show what a PLDM package holds, and check it for damage", run_release_inspect);
  inspect.text("FILE", inspect_options.file, "A .fwpkg or .pldm file").required();
}

}  // namespace podwave::cli
