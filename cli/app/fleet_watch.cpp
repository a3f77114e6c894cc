#include "cli/app/fleet_watch.hpp"

#include <fmt/core.h>

#include "cli/app/site.hpp"

namespace podwave::cli {
namespace {

std::filesystem::file_time_type last_written(const std::filesystem::path& file) {
  std::error_code is_being_replaced;
  return std::filesystem::last_write_time(file, is_being_replaced);
}

}  // namespace

FleetWatch::FleetWatch() : written_{{fleet_file, last_written(fleet_file)}} {}

void FleetWatch::follow(const Site& site) {
  for (const std::filesystem::path& file : site.fleet_files()) written_.try_emplace(file, last_written(file));
}

bool FleetWatch::has_changed() {
  const auto before = written_;
  for (auto& [file, time] : written_) time = last_written(file);
  return written_ != before;
}

std::unique_ptr<Site> FleetWatch::reload(const std::function<std::unique_ptr<Site>()>& load, const Console& console) {
  FleetWatch next = *this;
  if (!next.has_changed()) return nullptr;
  std::unique_ptr<Site> changed;
  try {
    changed = load();
    next.follow(*changed);
    console.say("fleet.yaml has changed, and is in force from now on.");
  } catch (const InputError& mistake) {
    console.say(fmt::format("fleet.yaml has changed, but the old one stays in force: {}", mistake.what()),
                Tone::warning);
  }
  // Only now, so that it is tried again after a failure of the database.
  *this = std::move(next);
  return changed;
}

}  // namespace podwave::cli
