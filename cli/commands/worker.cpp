#include "cli/campus/worker.hpp"

#include <fmt/core.h>

#include "cli/app/fleet_watch.hpp"
#include "cli/app/site.hpp"
#include "cli/app/write_outage.hpp"
#include "cli/campus/areas.hpp"
#include "cli/campus/errand_runner.hpp"
#include "cli/commands/campus.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {
namespace {

/// The other areas' secrets need not be on this host.
void require_secrets(const Device& device) {
  for (const auto* endpoint : {&device.bmc, &device.os}) {
    if (!*endpoint) continue;
    for (const auto& file : {(*endpoint)->credential->password_file, (*endpoint)->credential->key_file}) {
      if (!file.empty() && !std::filesystem::exists(file))
        throw InputError{fmt::format("{} needs {}, which is not on this host", device.name, file.string())};
    }
  }
}

/// The label as the controller spells it.
std::string area_named(const Site& site, std::string_view label) {
  if (site.workers_by().empty())
    throw InputError{"fleet.yaml has no `workers_by`; add it, with the label that has workers, such as `building`"};
  std::set<std::string> areas;
  std::string found;
  for (const Pod& pod : site.fleet().pods()) {
    const std::string area = area_of(pod, site.workers_by());
    if (!area.empty()) areas.insert(area);
    if (area.empty() || (area != label && (areas.contains(std::string{label}) || !equal_ignoring_case(area, label))))
      continue;
    found = area;
    for (const DeviceId device : pod.devices) require_secrets(site.fleet()[device]);
  }
  if (!found.empty()) return found;
  throw InputError{fmt::format("--label {}: no pod has that worker; there are {}", printable(label),
                               areas.empty() ? "none" : join(std::vector(areas.begin(), areas.end())))};
}

class WorkerProcess {
 public:
  WorkerProcess(std::string_view label, const Console& console)
      : console_(console), area_(area_named(*site_, label)), member_(require_server(), area_) {
    watch_.follow(*site_);
  }

  void run() {
    for (WriteOutage outage{interrupt_, console_}; !interrupt_.was_asked();) {
      try {
        auto changed = work();
        member_.leave();
        if (changed) site_ = std::move(changed);
      } catch (const db::Unwritable& failure) {
        member_.leave();
        outage.wait_after(failure);
      }
    }
  }

 private:
  /// Until it is interrupted, or must begin anew with the site that it returns.
  std::unique_ptr<Site> work() {
    member_.try_join();
    Worker worker{site_->fleet(), member_};
    const std::jthread errands = run_errands(site_->fleet(), site_->profiles(), member_);
    console_.say(fmt::format("Working for {} as worker {}. Ctrl-C stops.", area_, member_.id().index()));
    while (!interrupt_.was_asked()) {
      worker.turn();
      if (auto changed = load_changed_fleet()) return changed;
    }
    return nullptr;
  }

  std::unique_ptr<Site> load_changed_fleet() {
    const auto load = [this] {
      auto changed = std::make_unique<Site>(NamedFiles::unchecked);
      area_named(*changed, area_);
      return changed;
    };
    return watch_.reload(load, console_);
  }

  const Console& console_;
  FleetWatch watch_;
  std::unique_ptr<Site> site_ = std::make_unique<Site>(NamedFiles::unchecked);
  std::string area_;
  db::Membership member_;
  GentleInterrupt interrupt_;
};

}  // namespace

ExitCode run_worker(const WorkerOptions& options, const Console& console) {
  WorkerProcess{options.label, console}.run();
  return ExitCode::done;
}

}  // namespace podwave::cli
