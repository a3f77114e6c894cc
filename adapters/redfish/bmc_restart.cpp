#include "adapters/redfish/bmc_restart.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/access/restart.hpp"
#include "adapters/redfish/host_steps.hpp"

namespace podwave::adapters::redfish {
namespace {

class Manager : public Restartable {
 public:
  Manager(Attempt& attempt, Server& server, Activity& activity)
      : attempt_(attempt), server_(server), activity_(activity) {}

  io::Task<Reading> prepare() override {
    const Watch watch = Watch::for_state(attempt_, attempt_.action().allowed);
    const Sight sight = co_await activity_.await_rest(watch, Activity::Gaps::tolerate);
    reset_ = co_await read_offer(server_.bmc, server_.manager["Actions"]["#Manager.Reset"], "ResetType");
    if (!reset_.allows("GracefulRestart") && !reset_.allows("ForceRestart")) {
      refuse("its BMC offers no Manager.Reset with GracefulRestart or ForceRestart");
    }
    Reading reading = attempt_.action().before.value_or(Reading());
    reading[boot] = mark_of(server_.manager);
    reading["bmc_version"] = server_.manager["FirmwareVersion"].text();
    reading["entry_count"] = std::to_string(sight.firmware.running.size());
    co_return reading;
  }

  io::Task<Answer> request() override {
    const char* type = reset_.allows("GracefulRestart") ? "GracefulRestart" : "ForceRestart";
    return server_.bmc.send(io::Method::post, reset_.path, fmt::format(R"({{"ResetType":"{}"}})", type));
  }

  io::Task<std::optional<std::string>> boot_mark() override {
    const Json manager = co_await glance_at_manager(server_);
    if (!manager) co_return std::nullopt;
    co_return mark_of(manager);
  }

 private:
  /// Many BMCs do not say when they started. A new version shows it too.
  [[nodiscard]] std::string mark_of(const Json& manager) const {
    const std::string version{manager["FirmwareVersion"].text()};
    if (attempt_.seen("bmc_version").value_or(version) != version) return "version " + version;
    return std::string{manager["LastResetTime"].text()};
  }

  Attempt& attempt_;
  Server& server_;
  Activity& activity_;
  Offer reset_;
};

struct UpdateMemory {
  /// Nothing if this controller has not updated the BMC.
  std::optional<std::string> start;
  bool has_restarted = false;
};

std::string start_of(const Json& manager) {
  return fmt::format("{} {}", manager["LastResetTime"].text(), manager["FirmwareVersion"].text());
}

bool has_restarted_itself(Server& server, const Activity& activity) {
  const UpdateMemory& memory = server.bmc.peer().memory<UpdateMemory>();
  if (!memory.start) return restart_rule(server) == BmcRestart::itself;
  return memory.has_restarted || memory.start != start_of(server.manager) ||
         (activity.saw_outage && server.manager["LastResetTime"].text().empty());
}

}  // namespace

std::optional<BmcRestart> restart_rule(const Server& server) {
  for (const StepSettings& settings : updated_components(server.profile, server.device.role)) {
    if (part_of(settings) != Part::bmc) continue;
    if (const auto chosen = settings.choice<BmcRestart>("bmc_restarts")) return chosen;
  }
  return server.rules->restart;
}

void remember_update(Server& server, bool has_restarted) {
  server.bmc.peer().memory<UpdateMemory>() = {start_of(server.manager), has_restarted};
}

io::Task<Json> glance_at_manager(Server& server) {
  Answer answer = co_await server.bmc.try_get(server.manager_path);
  if (!answer && !answer.error().unreachable) answer = co_await server.bmc.try_get(server.manager_path);
  co_return answer && answer->ok() ? answer->body : Json();
}

io::Task<> restart_manager(Attempt& attempt, Server& server, Activity& activity) {
  Manager manager(attempt, server, activity);
  co_await restart_once(attempt, manager, "restart the BMC");
  const long entries = parse_integer(attempt.seen("entry_count").value_or("")).value_or(0);
  co_await activity.await_ready(static_cast<std::size_t>(entries));
}

io::Task<Success> restart_bmc(Attempt& attempt) {
  if (attempt.action().before) {
    attempt.expect_restart(attempt.action().allowed);
    attempt.set_patience(attempt.action().allowed);
  }
  Server server(attempt);
  co_await server.discover();
  Activity activity(attempt, server);
  const std::vector<const Target*> targets = written_targets(attempt, Part::bmc);
  if (!targets.empty() && !attempt.action().before) {
    const Watch watch = Watch::for_state(attempt, attempt.action().allowed);
    const Sight sight = co_await activity.await_rest(watch, Activity::Gaps::tolerate);
    const auto runs = [&](const Target* target) { return target->is_met_by(sight.firmware.running); };
    // Where only a request starts a new image, an inventory that shows its version is ahead of the facts.
    const bool is_running = restart_rule(server) != BmcRestart::on_request && std::ranges::all_of(targets, runs);
    // On the way back the target may never have stopped running, and only a start shows an image that waits unlisted.
    if (is_running && (!attempt.action().is_rollback || has_restarted_itself(server, activity))) {
      co_return noted("the BMC already runs its new image");
    }
  }
  co_await restart_manager(attempt, server, activity);
  co_return Success();
}

}  // namespace podwave::adapters::redfish
