#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "cli/app/planning.hpp"
#include "cli/app/pod_bounds.hpp"
#include "cli/commands/commands.hpp"
#include "cli/render/device_troubles.hpp"
#include "cli/render/layout.hpp"
#include "cli/render/scan_view.hpp"
#include "db/origin.hpp"
#include "db/service_record.hpp"
#include "plans/base/text.hpp"
#include "plans/variants.hpp"

namespace podwave::cli {
namespace {

Serials last_serials(Site& site, std::span<const DeviceId> devices) {
  Serials serials;
  const auto reading = site.database().transaction(db::Transaction::Mode::read);
  for (const DeviceId id : devices)
    serials[id] = db::latest_serial(site.database().connection(), site.fleet()[id].name);
  return serials;
}

Lines describe_outside_changes(Site& site, std::int64_t after_event) {
  std::vector<std::string> names;
  for (const db::JournalEntry& entry : site.database().journal().headlines(std::nullopt, after_event)) {
    if (entry.kind == Event::Kind::outside && entry.outcome == name_of(db::Origin::outside))
      names.push_back(entry.device);
  }
  if (names.empty()) return {};
  return {{fmt::format("  {}: changed, and not by podwave; `podwave history changes --outcome outside` says how",
                       brief_names(names)),
           Tone::warning}};
}

}  // namespace

ExitCode run_scan(const ScanOptions& options, const Console& console) {
  Site site{NamedFiles::must_exist};
  const Fleet& fleet = site.fleet();
  auto devices = select_devices(fleet, options.selector);
  if (const auto busy = options.skip_busy ? pods_being_visited(site) : std::set<std::string>{}; !busy.empty()) {
    const auto left_out = std::erase_if(devices, [&](DeviceId id) { return busy.contains(fleet[fleet[id].pod].name); });
    console.say(fmt::format("Leaving out {} that a rollout is working on.", count_of(left_out, "device")));
  }
  const std::int64_t last_event = site.database().journal().last_id();
  const Serials earlier = last_serials(site, devices);
  const Observations observations = scan_and_record(site, *make_scanning_world(site), devices, console);
  const auto mismatches = find_mismatches(fleet, site.profiles(), observations, earlier_domains(site));

  DeviceTroubles troubles;
  NamesByText obstacles;
  std::size_t read = 0;
  for (const auto& [id, seen] : observations) {
    for (const auto& [component, cause] : seen.obstacles)
      obstacles.add(obstacle_to(component, seen).value(), fleet[id].name);
    if (seen.state == Observation::State::read) {
      ++read;
    } else {
      troubles.add(fmt::format("{}: {}", name_of(seen.state), seen.error), fleet[id]);
    }
  }
  Lines summary{{fmt::format("Read {} of {}.", with_commas(read), count_of(observations.size(), "device")),
                 troubles.empty() ? Tone::good : Tone::warning}};
  append(summary, troubles.lines(Tone::bad));
  append(summary, describe_swaps(fleet, observations, earlier));
  append(summary, describe_outside_changes(site, last_event));
  append(summary, obstacles.lines(Tone::warning));
  if (!mismatches.empty()) summary.push_back({"The fleet file and the hardware disagree:", Tone::bad});
  append(summary, describe_mismatches(fleet, mismatches));
  if (console.wants_json()) {
    console.say(summary);
    console.result(scan_json(fleet, observations, earlier, mismatches));
  } else {
    console.result(describe_versions(fleet, observations));
    console.result(describe_inactive(fleet, observations));
    console.result(summary);
  }
  return troubles.empty() && mismatches.empty() ? ExitCode::done : ExitCode::exceptions;
}

}  // namespace podwave::cli
