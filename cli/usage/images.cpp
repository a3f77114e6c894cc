#include "cli/commands/images.hpp"

#include "cli/usage/usage.hpp"

namespace podwave::cli {

void declare_images(Command& root) {
  Command images = root.family("images", "The site's cache of verified images");
  images.add("list", "Show what it holds, and why each is kept", run_list_images);

  auto [fetch, fetching] =
      images.add("fetch", "Cache a release's images, with those of its way back", run_fetch_images);
  fetch.text("RELEASE", fetching.release, "The release file").required();

  images.add("verify", "Check the images that are needed, and restore them from their origins", run_verify_images);

  auto [prune, pruning] = images.add("prune", "Remove what no rollout, rollback or baseline needs", run_prune_images);
  const auto read_grace = [&grace = pruning.unused_for](const std::string& text) {
    const std::optional<Duration> duration = parse_duration(text);
    grace = duration.value_or(grace);
    return duration.has_value();
  };
  prune.parsed("--unused-for", "7d", read_grace, "Keep what was used since, for plan files (default: 7d)")
      .named("TIME");
  prune.yes(pruning.yes);
  prune.justification(pruning.why);
}

}  // namespace podwave::cli
