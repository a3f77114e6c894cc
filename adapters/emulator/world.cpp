#include "adapters/emulator/world.hpp"

#include <fmt/core.h>

#include "adapters/emulator/blueprint.hpp"

namespace podwave::emulator {
namespace {

template <class Value>
std::vector<Value> all_under(std::string_view key, const std::multimap<std::string_view, Value>& index) {
  std::vector<Value> values;
  for (auto [entry, end] = index.equal_range(key); entry != end; ++entry) values.push_back(entry->second);
  return values;
}

}  // namespace

World::World(io::Runtime& runtime, SiteSpec spec, Model last_model)
    : spec_(std::move(spec)), last_model_(last_model), rates_(benchmark::rates_of(spec_.faults)), agenda_(runtime) {
  for (const DownLimit& limit : spec_.down_limits) tallies_.push_back({&limit});
  for (Tally& tally : tallies_) {
    for (const std::string& pod : tally.limit->pods) tallies_by_pod_.emplace(pod, &tally);
  }
  for (const PowerLimit& limit : spec_.power_limits) draws_.push_back({&limit});
  for (Draw& draw : draws_) {
    for (const std::string& pod : draw.limit->pods) draws_by_pod_.emplace(pod, &draw);
  }
}

std::optional<BadRelease> World::flaw_on(Model model) const {
  if (spec_.bad_release != BadRelease::one_platform) return spec_.bad_release;
  if (model != last_model_) return {};
  return blueprint_of(model).gpu.per_tray > 0 ? BadRelease::hbm_errors : BadRelease::no_boot;
}

std::vector<World::Tally*> World::tallies_of(std::string_view pod) {
  return all_under(pod, tallies_by_pod_);
}

std::vector<World::Draw*> World::draws_of(std::string_view pod) {
  return all_under(pod, draws_by_pod_);
}

Luck World::luck_of(std::string_view device, std::string_view part) const {
  return {rates_, spec_.seed, fmt::format("{}/{}", device, part)};
}

const Image* World::image(std::string_view version, std::optional<std::uint32_t> stamp) {
  return &*images_.insert({std::string(version), stamp}).first;
}

const std::string* World::intern(std::string_view text) {
  const auto found = interned_.find(text);
  return &*(found != interned_.end() ? found : interned_.emplace(text).first);
}

std::span<const Item> World::items_of(Model model, const DeviceSpec& device) {
  const auto [entry, is_new] = items_.try_emplace({model, DeviceSort(device)});
  if (is_new) entry->second = blueprint_of(model).items_of(device);
  return entry->second;
}

void World::record(Effect::Kind kind, const std::string& device, std::string_view detail) {
  for (const auto& listener : listeners_) listener({kind, now(), device, std::string(detail)});
}

void World::count(Violation::Kind kind, const std::string& subject, std::string detail) {
  if (++counts_.at(static_cast<std::size_t>(kind)) > violations_kept) return;
  violations_.push_back({kind, now(), subject, std::move(detail)});
}

void World::add_load(std::int64_t watts) {
  if (!spec_.most_watts_per_minute) return;
  const std::int64_t swing = load_.add(now(), watts);
  if (static_cast<double>(swing) <= *spec_.most_watts_per_minute) return;
  // The trays that follow are part of the same ramp.
  if (ramp_counted_at_ && *ramp_counted_at_ > now() - std::chrono::minutes(1)) return;
  ramp_counted_at_ = now();
  count(Violation::Kind::power_ramp, "site",
        fmt::format("the diagnostic load {} by {} W within 60 s; the limit is {:.0f} W", watts > 0 ? "rose" : "fell",
                    swing, *spec_.most_watts_per_minute));
}

}  // namespace podwave::emulator
