#include "cli/campus/distant_adapters.hpp"

#include <list>
#include <thread>

#include <fmt/core.h>

#include "adapters/logs.hpp"
#include "cli/campus/areas.hpp"
#include "cli/campus/wire.hpp"
#include "db/campus/errands.hpp"
#include "db/campus/members.hpp"
#include "plans/planner/plan_file.hpp"

namespace podwave::cli {
namespace {

using ErrandKind = wire::Errand::Kind;

class DistantAdapters : public Adapters {
 public:
  DistantAdapters(const Fleet& fleet, std::string workers_by, db::Location database, DeviceAdapters& own)
      : fleet_(fleet), workers_by_(std::move(workers_by)), database_(std::move(database)), own_(own) {}

  void scan(std::span<const DeviceId> devices, const Profiles& profiles,
            const std::function<void(DeviceId, Observation)>& found) override {
    share_out(
        {ErrandKind::scan}, devices, [&](auto near) { own_.scan(near, profiles, found); },
        [&](const Asked& asked, wire::Findings findings) {
          for (auto& [device, seen] : findings.observations) found(device, std::move(seen));
          if (findings.error.empty()) return;
          for (const DeviceId device : asked.devices)
            found(device, {.state = Observation::State::unreachable, .error = findings.error});
        });
  }

  std::vector<std::string> check_access(std::span<const DeviceId> devices) override {
    auto problems = gather_problems({ErrandKind::logins}, devices, [&](auto near) { return own_.check_logins(near); });
    std::ranges::move(own_.check_site_access(devices), std::back_inserter(problems));
    return problems;
  }

  std::vector<std::string> check_readiness(const Plan& plan, std::span<const DeviceId> devices) override {
    return gather_problems({.kind = ErrandKind::readiness, .plan = write_plan(plan)}, devices,
                           [&](auto near) { return own_.check_readiness(plan, near); });
  }

  std::map<std::string, std::string> collect_logs(DeviceId device, const Profile& profile) override {
    std::map<std::string, std::string> logs;
    share_out(
        {ErrandKind::logs}, {&device, 1}, [&](auto /*near*/) { logs = own_.collect_logs(device, profile); },
        [&](const Asked& /*asked*/, wire::Findings findings) {
          logs = std::move(findings.logs);
          if (!findings.error.empty()) logs[adapters::unread_logs_file] = findings.error + '\n';
        });
    return logs;
  }

  void start(Action action) override { own_.start(std::move(action)); }
  void proceed(ActionId action) override { own_.proceed(action); }
  void cancel(ActionId action) override { own_.cancel(action); }
  void read_workload() override { own_.read_workload(); }
  void inquire(Inquiry inquiry) override { own_.inquire(std::move(inquiry)); }
  void notify(const Notice& notice) override { own_.notify(notice); }
  std::vector<Report> wait(Instant until) override { return own_.wait(until); }
  Workload workload() override { return own_.workload(); }
  std::vector<std::string> undelivered_notices(bool wait) override { return own_.undelivered_notices(wait); }
  void close() override { own_.close(); }

 private:
  using Devices = std::span<const DeviceId>;

  struct Asked {
    std::string area;
    Devices devices;
    db::ErrandId id{};
  };

  std::vector<std::string> gather_problems(wire::Errand errand, Devices devices,
                                           const std::function<std::vector<std::string>(Devices)>& check_near) {
    std::vector<std::string> problems;
    share_out(
        std::move(errand), devices, [&](Devices near) { problems = check_near(near); },
        [&](const Asked& /*asked*/, wire::Findings findings) {
          if (!findings.error.empty()) problems.push_back(findings.error);
          std::ranges::move(findings.problems, std::back_inserter(problems));
        });
    return problems;
  }

  void share_out(wire::Errand errand, Devices devices, const std::function<void(Devices)>& read_near,
                 const std::function<void(const Asked&, wire::Findings)>& take) {
    // Small enough for a row, and for an area's workers to share. A plan is too large to send that often.
    const std::size_t most = errand.plan.empty() ? 2000 : devices.size();
    std::map<std::string, std::vector<DeviceId>> by_area;
    for (const DeviceId device : devices) by_area[area_of(fleet_[fleet_[device].pod], workers_by_)].push_back(device);
    const auto near = by_area.extract("");

    db::Connection connection{database_};
    std::list<Asked> open;
    for (const auto& [area, theirs] : by_area) {
      for (Devices left{theirs}; !left.empty(); left = left.subspan(open.back().devices.size())) {
        const Devices part = left.first(std::min(left.size(), most));
        errand.devices.assign(part.begin(), part.end());
        open.push_back({area, part, db::ask_errand(connection, area, wire::encode(errand, fleet_))});
      }
    }
    if (!near.empty()) read_near(near.mapped());
    while (!open.empty()) {
      std::this_thread::sleep_for(std::chrono::milliseconds{50});
      open.remove_if([&](const Asked& asked) {
        auto findings = findings_of(connection, asked);
        if (findings) db::drop_errand(connection, asked.id);
        if (findings) take(asked, std::move(*findings));
        return findings.has_value();
      });
    }
  }

  std::optional<wire::Findings> findings_of(db::Connection& connection, const Asked& asked) const {
    if (const auto answer = db::answer_to_errand(connection, asked.id)) {
      wire::Findings findings = wire::decode_findings(*answer, fleet_);
      if (!findings.error.empty()) findings.error = fmt::format("{}: {}", asked.area, findings.error);
      return findings;
    }
    if (db::has_live_member(connection, asked.area)) return std::nullopt;
    return wire::Findings{.error =
                              fmt::format("{0} has no worker; start `podwave worker --label {0}` there", asked.area)};
  }

  const Fleet& fleet_;
  std::string workers_by_;
  db::Location database_;
  DeviceAdapters& own_;
};

}  // namespace

std::unique_ptr<Adapters> make_distant_adapters(const Fleet& fleet, std::string workers_by, db::Location database,
                                                DeviceAdapters& own) {
  return std::make_unique<DistantAdapters>(fleet, std::move(workers_by), std::move(database), own);
}

}  // namespace podwave::cli
