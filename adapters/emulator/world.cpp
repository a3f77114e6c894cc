#include "adapters/emulator/world.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace podwave::emulator {

World::World(io::Runtime& runtime, SiteSpec spec)
    : spec_(std::move(spec)), rates_(benchmark::rates_of(spec_.faults)), agenda_(runtime) {
  for (const DownLimit& limit : spec_.down_limits) tallies_.push_back({&limit});
  for (Tally& tally : tallies_) {
    for (const std::string& pod : tally.limit->pods) tallies_by_pod_.emplace(pod, &tally);
  }
}

std::vector<World::Tally*> World::tallies_of(std::string_view pod) {
  std::vector<Tally*> tallies;
  for (auto [entry, end] = tallies_by_pod_.equal_range(pod); entry != end; ++entry) tallies.push_back(entry->second);
  return tallies;
}

Luck World::luck_of(std::string_view device, std::string_view part) const {
  return {rates_, spec_.seed, fmt::format("{}/{}", device, part)};
}

const Image* World::image(std::string_view version, std::optional<std::uint32_t> stamp) {
  return &*images_.insert({std::string(version), stamp}).first;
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
  const Instant minute_ago = now() - std::chrono::minutes(1);
  while (!last_minute_.empty() && last_minute_.front().until <= minute_ago) last_minute_.pop_front();
  if (last_minute_.empty() || last_minute_.back().until != now()) last_minute_.push_back({now(), load_});
  load_ += watts;

  const auto [lowest, highest] = std::ranges::minmax_element(last_minute_, {}, &PastLoad::watts);
  const std::int64_t swing = watts > 0 ? load_ - lowest->watts : highest->watts - load_;
  if (static_cast<double>(swing) <= *spec_.most_watts_per_minute) return;
  // The trays that follow are part of the same ramp.
  if (ramp_counted_at_ && *ramp_counted_at_ > minute_ago) return;
  ramp_counted_at_ = now();
  count(Violation::Kind::power_ramp, "site",
        fmt::format("the diagnostic load {} by {} W within 60 s; the limit is {:.0f} W", watts > 0 ? "rose" : "fell",
                    swing, *spec_.most_watts_per_minute));
}

}  // namespace podwave::emulator
