#include "adapters/redfish/host_steps.hpp"

#include <fmt/core.h>

#include "adapters/host/shell.hpp"
#include "adapters/redfish/power.hpp"

namespace podwave::adapters::redfish {
namespace {

using namespace std::chrono_literals;

io::Task<> await_login(Attempt& attempt) {
  host::Shell shell(attempt, os_of(attempt.device()));
  // sshd turns users away until the boot is complete.
  attempt.expect_restart(attempt.action().allowed);
  std::string trouble;
  Watch watch = Watch::until_due(attempt);
  while (co_await watch.next()) {
    const host::Output output = co_await shell.try_run("true");
    if (output) co_return;
    trouble = output.error().message;
  }
  fail(fmt::format("the host is on, and SSH does not answer: {}", trouble));
}

}  // namespace

io::Task<std::string> turn_host_off(Attempt& attempt, Server& server, Activity& activity) {
  HostPower power(attempt, server.bmc, server.system_path, server.rules->reports_os_running);
  const std::function<io::Task<>()> await_no_flash = [&] { return activity.await_no_flash(); };
  co_return co_await power.turn_off(await_no_flash);
}

std::vector<const Target*> written_targets(const Attempt& attempt, std::optional<Part> part) {
  std::vector<const Target*> targets;
  for (const StepSettings& settings : updated_components(*attempt.action().profile, attempt.device().role)) {
    for (const Target* target : attempt.action().changes) {
      const bool is_wanted = !part || part == part_of(settings);
      if (is_wanted && target->component == settings.component->name) targets.push_back(target);
    }
  }
  return targets;
}

io::Task<Success> shut_down(Attempt& attempt) {
  Server server(attempt);
  co_await server.discover();
  Activity activity(attempt, server);
  std::string note = co_await turn_host_off(attempt, server, activity);
  co_return noted(std::move(note));
}

io::Task<Success> power_on(Attempt& attempt) {
  const Duration version_wait = attempt.duration_setting("version_wait", 5min);
  Server server(attempt);
  co_await server.discover();
  HostPower power(attempt, server.bmc, server.system_path, server.rules->reports_os_running);
  Watch watch = Watch::until_due(attempt);
  const bool has_os = attempt.device().os.has_value();
  const HostPower::Until until = has_os ? HostPower::Until::powered : HostPower::Until::booted;
  co_await power.turn_on(watch, until);
  if (has_os) co_await await_login(attempt);

  Activity activity(attempt, server);
  std::string misses = co_await activity.await_versions(written_targets(attempt), version_wait);
  co_return noted(std::move(misses));
}

}  // namespace podwave::adapters::redfish
