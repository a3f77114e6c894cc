#include "cli/campus/errand_runner.hpp"

#include "adapters/images/uses.hpp"
#include "cli/app/world.hpp"
#include "cli/campus/shared_images.hpp"
#include "cli/campus/wire.hpp"
#include "db/campus/errands.hpp"
#include "db/failures.hpp"
#include "db/pins.hpp"
#include "plans/base/text.hpp"
#include "plans/planner/plan_file.hpp"

namespace podwave::cli {
namespace {

struct ErrandRunner {
  const Fleet& fleet;
  const Profiles& profiles;
  const db::Membership& worker;
  std::stop_token stop;

  [[nodiscard]] bool may_go_on() const { return !stop.stop_requested() && worker.holds(); }

  void run() const {
    std::optional<db::Connection> connection;
    // Kept until its answer is in, as no other worker takes it while this one lives.
    std::optional<db::TakenErrand> errand;
    while (may_go_on()) {
      try {
        if (!connection) connection.emplace(worker.location());
        if (!errand) errand = db::take_errand(*connection, worker.id());
        if (errand) {
          const std::string answer = wire::encode(findings_for(errand->question, *connection), fleet);
          if (may_go_on()) db::finish_errand(*connection, worker.id(), errand->id, answer);
          errand.reset();
          continue;
        }
      } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the worker's own thread tells of the database.
      }
      std::this_thread::sleep_for(std::chrono::milliseconds{100});
    }
  }

  wire::Findings findings_for(std::string_view question, db::Connection& connection) const {
    try {
      db::Pins pins{connection};
      return read(wire::decode_errand(question, fleet),
                  make_member_world(fleet, pins, [this] { return may_go_on(); })->adapters());
    } catch (const db::Unwritable&) {
      throw;
    } catch (const std::exception& failure) {
      return {.error = printable(failure.what())};
    }
  }

  wire::Findings read(const wire::Errand& errand, DeviceAdapters& adapters) const {
    wire::Findings found;
    switch (errand.kind) {
      case wire::Errand::Kind::scan:
        adapters.scan(errand.devices, profiles,
                      [&](DeviceId device, Observation seen) { found.observations[device] = std::move(seen); });
        break;
      case wire::Errand::Kind::logins:
        found.problems = adapters.check_logins(errand.devices);
        break;
      case wire::Errand::Kind::readiness:
        found.problems = adapters.check_readiness(with_images(read_plan(errand.plan, "the plan")), errand.devices);
        break;
      case wire::Errand::Kind::logs:
        const DeviceId device = errand.devices.at(0);
        found.logs = adapters.collect_logs(device, *profiles.at(fleet[fleet[device].pod].platform));
    }
    return found;
  }

  /// So they are here before any pod is drained.
  [[nodiscard]] Plan with_images(Plan plan) const {
    const ImageFetcher fetcher{worker.location(), fleet};
    plan = fetcher.localised(std::move(plan));
    if (plan.changes.empty()) return plan;
    for (const Image& image : images_of(targets_sent_by(plan))) fetcher.fetch(image);
    return plan;
  }
};

}  // namespace

std::jthread run_errands(const Fleet& fleet, const Profiles& profiles, const db::Membership& worker) {
  return std::jthread{[&](const std::stop_token& stop) { ErrandRunner{fleet, profiles, worker, stop}.run(); }};
}

}  // namespace podwave::cli
