#include "cli/commands/commands.hpp"
#include "cli/usage/usage.hpp"

namespace podwave::cli {

void declare_files(Command& root) {
  auto [init, init_options] = root.add("init", "Write the files of a new site, with comments", run_init);
  init.text("DIR", init_options.folder, "Where (default: here)");

  auto [check, check_options] =
      root.add("check", "Find the mistakes in files, touching no device or secret", run_check);
  check.texts("FILE", check_options.files, "Fleet, policy, release or profile files (default: the site's)");

  auto [platforms, platform_options] = root.add("platforms", "List the kinds of pod that podwave knows", run_platforms);
  platforms.text("NAME", platform_options.name, "Show this one's components and steps");
}

}  // namespace podwave::cli
