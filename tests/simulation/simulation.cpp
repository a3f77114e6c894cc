#include "tests/simulation/simulation.hpp"

#include <fmt/core.h>

#include "cli/app/planning.hpp"
#include "db/backup.hpp"
#include "db/sightings_by_scan.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;

constexpr Instant start{std::chrono::sys_days{std::chrono::January / 1 / 2026}};
/// As often as a controller looks for requests, in a lab at 300x.
constexpr Duration longest_turn = 1min;

}  // namespace

Simulation::Simulation(const Setting& setting)
    : site_(setting),
      runtime_(io::make_virtual_runtime(start)),
      racks_(emulator::make_site(*runtime_, site_.racks)),
      database_(store_.location(), site_.fleet, db::Sync::never),
      auditor_(site_, *racks_, database_) {
  racks_->on_effect([this](const emulator::Effect& effect) { auditor_.witness(effect); });
}

Simulation::~Simulation() {
  runtime_->shutdown();
}

Life& Simulation::living() {
  if (lives_.empty() || !lives_.back()->is_alive()) {
    lives_.push_back(begin_life(*runtime_, *racks_, site_.fleet, store_.location(), fate));
    next_look_at_waits_ = now() + 11min;
  }
  return *lives_.back();
}

void Simulation::bury_the_dead() {
  if (lives_.back()->is_alive()) return;
  lives_.back()->kill();
  deaths.push_back(now());
  auditor_.keep_head();
  runtime_->run_until(now() + downtime(), [] { return false; });
}

/// A fault may have a BMC away for some minutes, after which a person would scan again.
Observations Simulation::scan(std::vector<DeviceId> devices) {
  Observations found;
  for (int scans = 0; scans < 4 && !devices.empty(); ++scans) {
    runtime_->run_until(now() + (scans == 0 ? 5s : 5min), [] { return false; });
    living().adapters().scan(devices, site_.profiles, [&](DeviceId device, Observation seen) {
      db::record_scan(database_, site_.fleet[device].name, seen, now());
      found[device] = std::move(seen);
    });
    std::erase_if(devices, [&](DeviceId id) { return found.at(id).state == Observation::State::read; });
  }
  runtime_->run_until(now() + 5s, [] { return false; });
  return found;
}

RolloutId Simulation::submit(Plan plan, const PlanRequest& request) {
  if (plan.pods.empty()) throw InputError{"there is nothing to do"};
  return database_.submit(cli::finish_plan(std::move(plan), request, first_scan_, "ann", now()), {"ann"});
}

RolloutId Simulation::apply() {
  PlanRequest request = site_.request(site_.all_pods());
  first_scan_ = scan(select_devices(site_.fleet, {}));
  request.workload = living().adapters().workload();
  runtime_->run_until(now() + 5s, [] { return false; });
  return submit(make_plan(request, first_scan_), request);
}

RolloutId Simulation::validate(std::vector<PodId> pods) {
  const PlanRequest request = site_.request(std::move(pods));
  return submit(make_validation(request, first_scan_), request);
}

void Simulation::ask(std::optional<RolloutId> rollout, const Wish& wish) {
  database_.submit(rollout, wish, {"bob"});
}

bool Simulation::run_to_rest(Instant latest) {
  while (now() < latest) {
    Life& life = living();
    const bool is_busy = life.turn(std::min(latest, now() + longest_turn));
    if (!is_busy && life.is_alive()) return true;
    if (life.is_alive() && now() >= next_look_at_waits_) {
      auditor_.check_waits(now());
      next_look_at_waits_ = now() + 37min;
    }
    bury_the_dead();
  }
  return false;
}

void Simulation::run_until(Instant end) {
  if (!run_to_rest(end)) return;
  auditor_.check_waits(now());
  runtime_->run_until(end, [] { return false; });
  bury_the_dead();
}

std::vector<std::string> Simulation::conclude() {
  fate.kills = [](Boundary) { return false; };
  scan(select_devices(site_.fleet, {}));
  auditor_.check_ending();
  db::write_copy(database_.connection(), folder_ / "copy.db", now());
  if (read_file(folder_ / "copy.db").find(simulated_password) != std::string::npos)
    auditor_.report("promise 9: the database holds a password");
  return auditor_.breaches();
}

std::string Simulation::story() {
  std::string text = auditor_.story();
  for (const Instant at : deaths) text += fmt::format("{} KILLED\n", format_instant(at));
  return text;
}

}  // namespace podwave::test
