#include "cli/commands/release.hpp"
#include "cli/usage/usage.hpp"

namespace podwave::cli {

void declare_releases(Command& root) {
  Command release = root.family("release", "Draft and compare releases, and look into packages");

  auto [draft, draft_options] =
      release.add("new", "Draft a release from a folder of packages, or from what pods run", run_release_new);
  draft.text("FILE", draft_options.file, "The release file to write").required();
  draft.text("--from", draft_options.from, "The folder of images").named("DIR");
  draft.texts("--pod", draft_options.pods, "Take the versions that this pod runs").named("NAME");
  draft.texts("--platform", draft_options.platforms, "The platform that the packages are for")
      .named("NAME")
      .excludes("--pod");
  draft.flag("--no-scan", draft_options.no_scan, no_scan_help).needs("--pod");
  draft.texts("--previous", draft_options.previous, "A release that the fleet may be running").named("FILE");
  draft.text("--name", draft_options.name, "The release's name (default: the file's)").named("NAME");

  auto [diff, diff_options] = release.add("diff", "Show what differs between two releases", run_release_diff);
  diff.text("FROM", diff_options.from, "The earlier release file").required();
  diff.text("TO", diff_options.to, "The later one").required();

  auto [inspect, inspect_options] =
      release.add("inspect", "Show what a PLDM package holds, and check it for damage", run_release_inspect);
  inspect.text("FILE", inspect_options.file, "A .fwpkg or .pldm file").required();
}

}  // namespace podwave::cli
