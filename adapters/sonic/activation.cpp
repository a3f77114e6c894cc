#include "adapters/sonic/activation.hpp"

#include <fmt/core.h>

#include "adapters/host/jobs.hpp"
#include "adapters/sonic/ports.hpp"
#include "adapters/sonic/reboot.hpp"

namespace podwave::adapters::sonic {
namespace {

using namespace std::chrono_literals;

/// The Reading's key for why a trial failed. Once that is committed, every attempt goes on with the way back.
constexpr const char* failed_trial = "failed_trial";

/// What a tray runs after a restart, and what is wrong with it; empty if nothing.
struct Condition {
  Boot boot;
  std::string flaw;
};

class Activation {
 public:
  explicit Activation(Attempt& attempt)
      : attempt_(attempt),
        action_(attempt.action()),
        tray_(attempt, attempt.device()),
        manager_(attempt, [&](std::string_view key) { return attempt.setting(key); }),
        reboot_(attempt, tray_, manager_),
        settle_(attempt.duration_setting("settle", 5min)) {}

  io::Task<Success> run() {
    if (attempt_.seen(failed_trial)) co_await fall_back();
    Watch watch = Watch::for_state(attempt_, settle_);
    const Reboot::For span = action_.is_rollback ? Reboot::For::good : Reboot::For::one_boot;
    if (attempt_.seen(Restartable::boot)) {
      watch = co_await reboot_.into(attempt_.seen(Reboot::to).value_or(""), span, std::nullopt);
    } else {
      co_await host::await_no_job(attempt_);
      Boot boot = co_await tray_.boot();
      const std::string image = wanted_image(action_, boot.images);
      if (image.empty() || image == boot.unfinished) fail("it holds no whole image of the release's version");
      const bool is_running = image == boot.images.current;
      if (is_running && (action_.is_rollback || image == boot.images.next)) {
        co_await keep(boot);
        co_return noted("it already runs " + image);
      }
      // One that runs the image without having it as its default is still on trial.
      if (!is_running) watch = co_await reboot_.into(image, span, std::move(boot));
    }

    const Condition result = co_await await_health(watch);
    const Images& images = result.boot.images;
    if (!is_wanted(action_, images.current)) {
      fail(fmt::format("the image did not stay up: the tray has come back on {}", images.current));
    }
    if (!result.flaw.empty() && action_.is_rollback)
      fail(fmt::format("it runs {}, and {}", images.current, result.flaw));
    if (!result.flaw.empty()) {
      const Reading verdict{{failed_trial, fmt::format("{} failed its trial: {}", images.current, result.flaw)},
                            {Reboot::from, attempt_.seen(Reboot::from).value_or(images.next)},
                            {Reboot::instance, attempt_.seen(Reboot::instance).value_or("")}};
      co_await attempt_.intend_to_undo("give up " + images.current, verdict);
      co_await fall_back();
    }
    co_await keep(result.boot);
    co_return Success();
  }

 private:
  io::Task<> keep(const Boot& boot) {
    co_await attempt_.intend("make " + boot.images.current + " the default", action_.before.value_or(Reading()));
    co_await tray_.pin(boot, boot.images.current);
  }

  /// Never returns.
  io::Task<> fall_back() {
    const std::string cause = attempt_.seen(failed_trial).value_or("");
    const std::string old_image = attempt_.seen(Reboot::from).value_or("");
    Watch watch = co_await reboot_.into(old_image, Reboot::For::good, std::nullopt);
    const Condition result = co_await await_health(watch);
    reject(fmt::format("{}; it has restarted into {}{}{}", cause, result.boot.images.current,
                       result.flaw.empty() ? "" : ", and ", result.flaw));
  }

  io::Task<std::string> find_flaw() {
    const Device& device = attempt_.device();
    const PortCheck ports = co_await check_ports(attempt_, device);
    if (ports.result.status != TestResult::Status::passed) co_return ports.result.detail;
    const std::string had_instance = attempt_.seen(Reboot::instance).value_or("");
    if (had_instance == "no") co_return "";
    const Instance own = co_await manager_.ask(device);
    if (own.state == Instance::State::healthy) co_return "";
    if (had_instance.empty() && !own.is_there()) {
      const Census others =
          co_await manager_.ask_each(neighbours_of(attempt_.peers().fleet(), device), instances_in_a_pod);
      if (others.there >= instances_in_a_pod) co_return "";
    }
    co_return "its fabric manager is not healthy: " + own.detail;
  }

  /// The last look at a tray that has had its time to settle, or the first that finds it well.
  io::Task<Condition> await_health(Watch watch) {
    watch.allow(settle_);
    std::optional<Condition> last;
    while (co_await watch.next()) {
      std::optional<Boot> boot = co_await tray_.glance_at_boot();
      if (!boot) continue;
      std::string flaw = co_await find_flaw();
      last = Condition{std::move(*boot), std::move(flaw)};
      if (last->flaw.empty()) break;
    }
    if (!last) attempt_.give_up("it restarted, and does not list its images");
    co_return std::move(*last);
  }

  Attempt& attempt_;
  const Action& action_;
  Tray tray_;
  FabricManager manager_;
  Reboot reboot_;
  Duration settle_;
};

}  // namespace

io::Task<Success> activate_image(Attempt& attempt) {
  Activation activation{attempt};
  co_return co_await activation.run();
}

io::Task<> check_quorum(Errand& errand, const Device& device, std::span<const Prospect> prospects,
                        std::vector<std::string>& problems) {
  const auto setting = [&](std::string_view key) { return prospects.front().setting(key); };
  FabricManager manager{errand, setting};
  const std::vector<const Device*> others = neighbours_of(errand.peers().fleet(), device);
  Census census = co_await manager.ask_each(others, instances_kept_up);
  // An answer may have been lost.
  if (census.healthy < instances_kept_up) census = co_await manager.ask_each(others, instances_kept_up);
  const std::string shortfall = census.shortfall(instances_kept_up, "the other trays");
  if (!shortfall.empty()) problems.push_back("it could not be restarted, because " + shortfall);
}

}  // namespace podwave::adapters::sonic
