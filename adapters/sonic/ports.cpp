#include "adapters/sonic/ports.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/access/watch.hpp"
#include "adapters/sonic/fabric_manager.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::sonic {
namespace {

using namespace std::chrono_literals;
using Status = TestResult::Status;

constexpr const char* ports_note = "/host/podwave/ports";
/// By podwave's clock, since a tray's may be unset after a restart.
constexpr const char* time_note = "/host/podwave/ports-time";
constexpr std::string_view divider = "\nNow:\n";

PortState state_in(const Ports& ports, const std::string& name) {
  const auto found = ports.find(name);
  return found == ports.end() ? PortState::disabled : found->second;
}

template <class Test>
std::vector<std::string> changed(const Ports& before, const Ports& now, Test is_change) {
  std::vector<std::string> names;
  for (const auto& [name, state] : before) {
    if (is_change(state, state_in(now, name))) names.push_back(name);
  }
  return names;
}

bool is_lost(PortState before, PortState now) {
  return before == PortState::up && now != PortState::up;
}

bool is_unconfigured(PortState before, PortState now) {
  return before != PortState::disabled && now == PortState::disabled;
}

std::size_t count(const Ports& ports, PortState state) {
  return static_cast<std::size_t>(std::ranges::count(ports, state, &Ports::value_type::second));
}

std::string some_of(const std::vector<std::string>& names) {
  constexpr std::size_t shown = 6;
  return join(std::span{names}.first(std::min(shown, names.size()))) + (names.size() > shown ? ", ..." : "");
}

/// A compute tray or a GPU that is off takes as many ports from every switch tray, and its own gates judge that. So
/// this is how many of these ports the best of the other trays lacks too.
io::Task<std::size_t> lost_everywhere(Errand& errand, const Device& device, const Ports& before) {
  std::optional<std::size_t> fewest;
  for (const Device* other : neighbours_of(errand.peers().fleet(), device)) {
    if (other->state != HardwareState::active || fewest == 0) continue;
    Tray tray{errand, *other};
    const Ports ports = co_await tray.glance_at_ports();
    if (ports.empty()) continue;
    const std::size_t lost = changed(before, ports, is_lost).size();
    fewest = std::min(fewest.value_or(lost), lost);
  }
  co_return fewest.value_or(0);
}

io::Task<TestResult> compare(Errand& errand, const Device& device, const Ports& before, const Ports& now) {
  TestResult result{.name = "switch ports", .status = Status::failed};
  if (const auto names = changed(before, now, is_unconfigured); now.empty() || !names.empty()) {
    result.detail = now.empty() ? "it lists no ports"
                                : fmt::format("it has lost the configuration of {}: {}", count_of(names.size(), "port"),
                                              some_of(names));
    co_return result;
  }
  const std::vector<std::string> lost = changed(before, now, is_lost);
  std::size_t excused = 0;
  if (!lost.empty()) excused = co_await lost_everywhere(errand, device, before);
  if (lost.size() <= excused) result.status = Status::passed;
  result.detail =
      fmt::format("{} of the {} that were up are down", lost.size(), count_of(count(before, PortState::up), "port"));
  if (!lost.empty()) result.detail += fmt::format(" ({}), and {} on the best other tray", some_of(lost), excused);
  co_return result;
}

}  // namespace

io::Task<Ports> note_ports(Tray& tray, Instant now, bool keep_earlier) {
  std::string write =
      fmt::format("show interfaces status >{}; echo {} >{}", ports_note, format_instant(now), time_note);
  if (keep_earlier) write = fmt::format("if [ ! -s {} ]; then {}; fi", ports_note, write);
  const io::CommandOutput output = co_await tray.shell.run(
      tray.script(fmt::format("mkdir -p {} || exit; {}; cat {}", notes_folder, write, ports_note)));
  if (output.status != 0) refuse(fmt::format("cannot write {} ({})", ports_note, host::describe(output)));
  co_return parse_ports(output.out);
}

io::Task<std::optional<Instant>> time_of_note(Tray& tray) {
  const io::CommandOutput output = co_await tray.shell.run(tray.script(fmt::format("cat {}", time_note)));
  co_return parse_instant(trim(output.out));
}

io::Task<PortCheck> check_ports(Errand& errand, const Device& device) {
  Tray tray{errand, device};
  const host::Output output = co_await tray.shell.try_run(
      tray.script(fmt::format("cat {} && echo && echo Now: && show interfaces status", ports_note)));
  PortCheck check{.result = {.name = "switch ports"}};
  const std::size_t middle = output ? output->out.find(divider) : std::string::npos;
  if (middle == std::string::npos) {
    check.result.detail =
        output ? fmt::format("it has no note of its ports before the update ({})", host::describe(*output))
               : output.error().message;
    co_return check;
  }
  const Ports before = parse_ports(std::string_view{output->out}.substr(0, middle));
  check.output = output->out.substr(middle + divider.size());
  const Ports now = parse_ports(check.output);
  check.result = co_await compare(errand, device, before, now);
  co_return check;
}

io::Task<std::string> find_missing_plane(Errand& errand, const Device& device) {
  std::map<std::string, std::size_t> down;
  std::optional<std::size_t> fewest;
  for (const Device* one : switch_trays_of(errand.peers().fleet(), device.pod)) {
    if (one->state != HardwareState::active) co_return one->name + " is in repair";
    Tray tray{errand, *one};
    const Ports ports = co_await tray.glance_at_ports();
    if (count(ports, PortState::up) == 0) {
      if (one == &device) continue;
      co_return one->name + " has no port up, or does not answer";
    }
    const std::size_t its = count(ports, PortState::down);
    fewest = std::min(fewest.value_or(its), its);
    if (one != &device) down[one->name] = its;
  }
  if (down.empty()) co_return "the pod has no other switch tray";
  // Ports that are down on every tray lead to compute trays that are off.
  for (const auto& [name, its] : down) {
    if (its > fewest) co_return fmt::format("{} has {} down", name, count_of(its, "port"));
  }
  co_return "";
}

io::Task<Success> measure_ports(Attempt& attempt) {
  Watch watch = Watch::for_state(attempt, attempt.duration_setting("ports_wait", 2min));
  PortCheck check;
  while (co_await watch.next()) {
    check = co_await check_ports(attempt, attempt.device());
    if (check.result.status == Status::passed) break;
  }
  Success success{.measurement = CheckMeasurement{{check.result}}, .output = std::move(check.output)};
  co_return success;
}

io::Task<Success> await_fabric(Attempt& attempt) {
  const Action& action = attempt.action();
  const RoleSpec* role = action.profile->role(Role::switch_tray);
  const auto setting = [&](std::string_view key) { return find_setting(key, nullptr, action.step, role).value_or(""); };
  FabricManager manager{attempt, setting};
  std::vector<const Device*> trays = switch_trays_of(attempt.peers().fleet(), action.pod);
  std::erase_if(trays, [](const Device* tray) { return tray->state != HardwareState::active; });

  std::vector<const Device*> awaited = trays;
  std::string hindrance;
  Watch watch = Watch::until_due(attempt);
  while (co_await watch.next()) {
    while (!awaited.empty()) {
      Tray tray{attempt, *awaited.back()};
      const Ports ports = co_await tray.glance_at_ports();
      if (count(ports, PortState::disabled) == ports.size()) break;
      awaited.pop_back();
    }
    if (awaited.empty()) {
      const Census census = co_await manager.ask_each(trays, instances_kept_up);
      hindrance = census.shortfall(instances_kept_up, "the switch trays");
      if (hindrance.empty()) co_return Success();
    } else {
      hindrance = awaited.back()->name + " has no port enabled, or does not answer";
    }
  }
  fail(fmt::format("the fabric is not ready after {}: {}", format_duration(action.allowed), hindrance));
}

}  // namespace podwave::adapters::sonic
