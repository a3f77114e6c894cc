#include "adapters/redfish/power_cycle.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/access/restart.hpp"
#include "adapters/redfish/bmc_restart.hpp"
#include "adapters/redfish/host_steps.hpp"
#include "adapters/redfish/power.hpp"

namespace podwave::adapters::redfish {
namespace {

using namespace std::chrono_literals;
using CycleKind = PowerCycle::Kind;

/// The reading's key for the cycle's own mark, since the BMC may have to be restarted afterwards.
constexpr const char* cycle_key = "power";
/// When the cycle that was about to be sent should be over.
constexpr const char* due_key = "cycle_due";
/// Set if the baseboard did not yet run what was written.
constexpr const char* behind_key = "ran_other";
/// How long after its usual time a baseboard may stay away behind a healthy BMC.
constexpr Duration baseboard_overdue = 3min;

/// A cycle that takes the standby power too, and with it the BMC.
class AcCycle : public Restartable {
 public:
  AcCycle(Attempt& attempt, Server& server, Activity& activity, PowerCycle cycle)
      : attempt_(attempt), server_(server), activity_(activity), cycle_(std::move(cycle)) {}

  io::Task<Reading> prepare() override {
    // With an earlier request on record, a host that is on may be its effect.
    if (!attempt_.seen(cycle_key)) co_await turn_host_off(attempt_, server_, activity_);
    const Watch watch = Watch::for_state(attempt_, attempt_.action().allowed);
    const Sight sight = co_await activity_.await_rest(watch, Activity::Gaps::tolerate);
    const std::optional<std::string> mark = co_await boot_mark();
    if (!mark) attempt_.give_up(server_.bmc.trouble());
    Reading reading;
    reading[cycle_key] = *mark;
    reading[due_key] = format_instant(attempt_.now() + attempt_.action().takes);
    if (sight.gap.empty() && !runs_targets(sight)) reading[behind_key] = "yes";
    co_return reading;
  }

  /// Where the BMC tells no times, a cycle that nobody watched shows late, by the host's power or the baseboard's
  /// version.
  io::Task<bool> await_earlier_cycle() {
    const std::optional<std::string> old_mark = attempt_.seen(cycle_key);
    if (!old_mark || !old_mark->empty()) co_return false;
    const Instant due = parse_instant(attempt_.seen(due_key).value_or("")).value_or(attempt_.action().due);
    Watch watch = Watch::for_state(attempt_, std::max(due + baseboard_overdue - attempt_.now(), Duration{}), relaxed);
    while (co_await watch.next()) {
      const std::optional<std::string> mark = co_await boot_mark();
      if (mark && !mark->empty()) co_return true;
      if (!mark || !attempt_.seen(behind_key)) continue;
      const std::optional<Sight> sight = co_await activity_.look();
      if (sight && runs_targets(*sight)) co_return true;
    }
    co_return false;
  }

  io::Task<Answer> request() override {
    const char* body = cycle_.kind == CycleKind::full ? R"({"ResetType":"FullPowerCycle"})"
                                                      : R"({"ResetType":"PowerCycle","FinalPowerState":"On"})";
    Answer answer = co_await server_.bmc.send(io::Method::post, cycle_.path, body);
    sent_at_ = attempt_.now();
    co_return answer;
  }
  /// Empty if it was an earlier attempt that asked.
  [[nodiscard]] std::optional<Instant> sent_at() const { return sent_at_; }

  /// Empty for a host that is off behind a BMC that tells no times.
  io::Task<std::optional<std::string>> boot_mark() override {
    const Json manager = co_await glance_at_manager(server_);
    if (!manager) co_return std::nullopt;
    const Json system = co_await server_.bmc.glance(server_.system_path);
    if (!system) co_return std::nullopt;
    const std::string_view last_reset = manager["LastResetTime"].text();
    co_return last_reset.empty() && PowerState(system).off
        ? ""
        : fmt::format("{} {}", last_reset, system["PowerState"].text());
  }

 private:
  [[nodiscard]] bool runs_targets(const Sight& sight) const {
    return std::ranges::all_of(written_targets(attempt_, Part::baseboard),
                               [&](const Target* target) { return target->is_met_by(sight.firmware.running); });
  }

  Attempt& attempt_;
  Server& server_;
  Activity& activity_;
  PowerCycle cycle_;
  std::optional<Instant> sent_at_;
};

io::Task<> cycle_dc(Attempt& attempt, Server& server, Activity& activity) {
  const Duration hold = attempt.duration_setting("hold", 260s);
  if (attempt.seen("reset_type") != "On") {
    co_await turn_host_off(attempt, server, activity);
    co_await activity.await_no_flash();
    // No sensor shows the rails drain, so this one wait is for a fixed time.
    co_await attempt.sleep_for(hold);
  }
  HostPower power(attempt, server.bmc, server.system_path, server.rules->reports_os_running);
  Watch watch = Watch::for_state(attempt, attempt.action().allowed);
  co_await power.turn_on(watch, HostPower::Until::powered);
}

bool is_up(const Json& baseboard) {
  const std::string_view state = baseboard["Status"]["State"].text();
  return baseboard && state != "Starting" && state != "Updating" && state != "UnavailableOffline" && state != "Absent";
}

/// `due` counts from the cycle itself, which may have had to wait.
io::Task<std::string> await_baseboard(Attempt& attempt, Server& server, Activity& activity, Instant due,
                                      bool starts_now) {
  const Instant overdue = std::max(due, attempt.now()) + baseboard_overdue;
  Watch watch = starts_now ? Watch::for_effect(attempt, attempt.action().takes) : Watch::until_due(attempt);
  watch.look_at_once();
  bool was_updating = false;
  while (co_await watch.next()) {
    const Instant look_began = attempt.now();
    const Json baseboard = co_await server.glance_at_baseboard();
    if (is_up(baseboard))
      co_return attempt.seen(Restartable::boot) ? "the baseboard answered after a restart of the BMC" : "";
    was_updating = was_updating || baseboard["Status"]["State"].text() == "Updating";
    if (was_updating || look_began < overdue || attempt.seen(Restartable::boot)) continue;
    co_await restart_manager(attempt, server, activity);
    watch = Watch::for_state(attempt, attempt.action().takes);
  }
  // With the outcome unknown, the next attempt goes on waiting and sends no cycle.
  if (was_updating)
    attempt.give_up("its baseboard has not finished updating after the power cycle; leave its power on");
  fail("its baseboard does not answer after the power cycle");
}

}  // namespace

io::Task<Result<PowerCycle, std::string>> choose_power_cycle(Server& server, StepSettings settings) {
  const std::optional<CycleKind> wanted = settings.choice<CycleKind>("activation");
  const Offer reset = co_await read_offer(server.bmc, server.system["Actions"]["#ComputerSystem.Reset"], "ResetType");
  if (wanted.value_or(CycleKind::full) == CycleKind::full && reset.lists("FullPowerCycle"))
    co_return PowerCycle{CycleKind::full, reset.path};
  if (wanted.value_or(CycleKind::extended_reset) == CycleKind::extended_reset) {
    const Json chassis = co_await server.read_chassis();
    for (const auto& [name, action] : chassis["Actions"]["Oem"].fields()) {
      if (!name.ends_with("DellOemChassis.ExtendedReset")) continue;
      co_return PowerCycle{CycleKind::extended_reset, server.bmc.path_of(action["target"].text())};
    }
  }
  if ((wanted ? wanted == CycleKind::dc : server.rules->activates_by_dc_cycle) && reset.allows("On"))
    co_return PowerCycle{CycleKind::dc};
  if (wanted) co_return fmt::format("its BMC does not offer the profile's `activation`, {}", name_of(*wanted));
  co_return std::string{
      "its BMC offers neither FullPowerCycle nor Dell's ExtendedReset, which would start the baseboard's new firmware; "
      "if switching the host off is enough, say `activation: dc-cycle` in the profile"};
}

io::Task<Success> cycle_power(Attempt& attempt) {
  const Duration version_wait = attempt.duration_setting("version_wait", 13min);
  attempt.set_patience(attempt.action().allowed);
  if (attempt.action().before) attempt.expect_restart(attempt.action().allowed);
  Server server(attempt);
  co_await server.discover();
  Activity activity(attempt, server);
  bool was_held_off = false;
  Instant due = attempt.action().due;
  if (attempt.seen(Restartable::boot)) {
    co_await restart_manager(attempt, server, activity);
  } else {
    const Result<PowerCycle, std::string> cycle = co_await choose_power_cycle(server, server.settings);
    if (!cycle) refuse(cycle.error());
    AcCycle standby(attempt, server, activity, *cycle);
    was_held_off = cycle->kind == CycleKind::dc;
    if (was_held_off) {
      co_await cycle_dc(attempt, server, activity);
    } else {
      const bool is_done = co_await standby.await_earlier_cycle();
      const std::string effect = fmt::format("cycle the power: {}", name_of(cycle->kind));
      if (!is_done) co_await restart_once(attempt, standby, effect, cycle_key);
    }
    const std::optional<Instant> began = was_held_off ? attempt.now() : standby.sent_at();
    if (began) due = *began + attempt.action().takes;
  }
  std::string note;
  if (server.expects_baseboard()) note = co_await await_baseboard(attempt, server, activity, due, was_held_off);
  const std::string misses = co_await activity.await_versions(written_targets(attempt, Part::baseboard), version_wait);
  co_return noted(misses.empty() ? note : misses);
}

}  // namespace podwave::adapters::redfish
