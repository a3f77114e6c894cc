#include "cli/commands/images.hpp"

#include <algorithm>

#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "adapters/images/uses.hpp"
#include "cli/app/asking.hpp"
#include "cli/app/image_needs.hpp"
#include "cli/app/site_cache.hpp"
#include "cli/render/json_values.hpp"
#include "cli/render/layout.hpp"
#include "db/campus/image_shelf.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {
namespace {

namespace json = boost::json;

constexpr std::size_t shown_digits = 12;

struct Holding {
  CacheEntry entry;
  /// Empty if it may be pruned.
  std::vector<std::string> reasons;
};
using Holdings = std::vector<Holding>;

/// The cache is read before the history, so whatever is taken into use meanwhile is either needed or newly used.
Holdings take_stock(Site& site, const ImageCache& cache, Duration grace) {
  std::vector<CacheEntry> entries = cache.entries();
  const auto needs = find_image_needs(site);
  const auto now = std::filesystem::file_time_type::clock::now();
  Holdings holdings;
  for (CacheEntry& entry : entries) {
    Holding& holding = holdings.emplace_back(Holding{std::move(entry)});
    if (const auto need = needs.find(holding.entry.sha256); need != needs.end()) {
      holding.reasons = need->second.reasons;
    } else if (std::chrono::floor<Duration>(now - holding.entry.used) < grace) {
      holding.reasons = {fmt::format("used in the last {}, so a plan file may need it", format_duration(grace))};
    }
  }
  std::ranges::stable_sort(holdings, {}, [](const Holding& holding) { return holding.entry.names; });
  return holdings;
}

std::string format_size(std::uintmax_t bytes) {
  constexpr std::uintmax_t thousand = 1000;
  const bool is_small = bytes < thousand * thousand;
  const std::uintmax_t unit = is_small ? thousand : thousand * thousand;
  return fmt::format("{} {}", with_commas((bytes + unit - 1) / unit), is_small ? "kB" : "MB");
}

std::string total_of(const Holdings& holdings) {
  std::uintmax_t bytes = 0;
  for (const Holding& holding : holdings) bytes += holding.entry.bytes;
  return fmt::format("{} ({})", count_of(holdings.size(), "image"), format_size(bytes));
}

std::string title_of(const CacheEntry& entry) {
  return entry.names.empty() ? "(an unfinished copy)" : join(entry.names);
}

Lines describe(const Holdings& holdings) {
  if (holdings.empty()) return {};
  Table table;
  table.add({"Image", "sha256", "Size", "Kept as"});
  for (const auto& [entry, reasons] : holdings) {
    table.add({title_of(entry), entry.sha256.substr(0, shown_digits), format_size(entry.bytes),
               reasons.empty() ? "(not needed)" : join(reasons, "; ")},
              reasons.empty() ? Tone::warning : Tone::plain);
  }
  return table.lines();
}

json::array holdings_json(const Holdings& holdings) {
  json::array array;
  for (const auto& [entry, reasons] : holdings) {
    array.push_back(json::object{{"sha256", entry.sha256},
                                 {"names", printables_json(entry.names)},
                                 {"bytes", entry.bytes},
                                 {"kept_as", printables_json(reasons)}});
  }
  return array;
}

ExitCode secure_all(const ImageCache& cache, const std::vector<Image>& images, const Console& console) {
  Securing securing;
  for (const Image& image : images) securing.add(cache, image, cache.path_of(image), console);
  if (console.wants_json()) {
    json::array failures;
    for (const Line& line : securing.failures) failures.emplace_back(printable(trim(line.text)));
    console.result(
        json::object{{"verified", securing.were_there}, {"copied", securing.copied}, {"failures", failures}});
  } else {
    console.result(Lines{{fmt::format("Verified {} in the cache, and copied {} there.",
                                      count_of(securing.were_there, "image"), with_commas(securing.copied)),
                          securing.failures.empty() ? Tone::good : Tone::plain}});
    if (!securing.failures.empty()) console.result(Lines{{"These cannot be had:", Tone::bad}});
    console.result(securing.failures);
  }
  return securing.failures.empty() ? ExitCode::done : ExitCode::exceptions;
}

void record_pruning(Site& site, const Holdings& holdings, const Justification& why) {
  std::vector<db::JournalEntry> entries;
  entries.reserve(holdings.size());
  for (const Holding& holding : holdings) {
    const std::string text =
        fmt::format("prune the image {}, sha256 {}", title_of(holding.entry), holding.entry.sha256);
    entries.push_back(granted_request(site.now(), "prune", text, asker_for(why)));
  }
  auto writing = site.database().transaction(db::Transaction::Mode::write);
  site.database().journal().append(entries);
  for (const Holding& holding : holdings) {
    if (site_database().is_server()) db::unshelve(site.database().connection(), holding.entry.sha256);
  }
  writing.commit();
}

}  // namespace

ExitCode run_list_images(const ListImagesOptions& /*options*/, const Console& console) {
  Site site{NamedFiles::unchecked};
  const ImageCache cache = cache_of(site.fleet(), console);
  const Holdings holdings = take_stock(site, cache, default_image_grace);
  if (console.wants_json()) {
    console.result(json::object{{"cache", printable(cache.folder().string())}, {"images", holdings_json(holdings)}});
  } else {
    console.result(Lines{{fmt::format("{} holds {}.", cache.folder().string(), total_of(holdings)), Tone::strong}});
    console.result(describe(holdings));
  }
  return ExitCode::done;
}

ExitCode run_fetch_images(const FetchImagesOptions& options, const Console& console) {
  const Site site{NamedFiles::unchecked};
  const ImageCache cache = cache_of(site.fleet(), console);
  Release release = site.draft_release(options.release, NamedFiles::unchecked);
  edit_images(release, [&](Image& image) { image.file = cache.path_of(image); });
  std::set<std::string_view> platforms;
  for (const Pod& pod : site.fleet().pods()) platforms.insert(pod.platform);
  std::vector<Target> targets = all_targets_of(release);
  std::erase_if(targets, [&](const Target& target) { return !platforms.contains(target.platform); });
  return secure_all(cache, images_of(targets), console);
}

ExitCode run_verify_images(const VerifyImagesOptions& /*options*/, const Console& console) {
  Site site{NamedFiles::unchecked};
  const std::vector<Image> images = needed_images(site);
  return secure_all(cache_of(site.fleet(), console), images, console);
}

ExitCode run_prune_images(const PruneImagesOptions& options, const Console& console) {
  Site site{NamedFiles::unchecked};
  const ImageCache cache = cache_of(site.fleet(), console);
  Holdings kept = take_stock(site, cache, options.unused_for);
  console.say(describe(kept));
  Holdings unneeded;
  const auto is_unneeded = [](const Holding& holding) { return holding.reasons.empty(); };
  std::ranges::copy_if(kept, std::back_inserter(unneeded), is_unneeded);
  std::erase_if(kept, is_unneeded);
  if (!unneeded.empty() && !options.yes) console.confirm(fmt::format("Remove {}?", total_of(unneeded)));

  // A person may take long to answer.
  const auto needs = find_image_needs(site);
  Holdings removed;
  for (Holding& holding : unneeded) {
    if (needs.contains(holding.entry.sha256) || !cache.remove(holding.entry)) holding.reasons = {"used just now"};
    (holding.reasons.empty() ? removed : kept).push_back(holding);
  }
  if (!removed.empty()) record_pruning(site, removed, options.why);
  if (console.wants_json()) {
    console.result(json::object{{"removed", holdings_json(removed)}, {"kept", holdings_json(kept)}});
  } else {
    console.result(Lines{{fmt::format("Removed {}, and kept {}.", total_of(removed), total_of(kept)), Tone::good}});
  }
  return ExitCode::done;
}

}  // namespace podwave::cli
