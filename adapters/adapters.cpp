#include "adapters/adapters.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "adapters/device_adapters.hpp"
#include "adapters/logs.hpp"
#include "adapters/operations.hpp"
#include "adapters/readiness.hpp"
#include "adapters/schedulers/schedulers.hpp"
#include "adapters/site/inquiries.hpp"
#include "adapters/site/notices.hpp"
#include "adapters/survey.hpp"
#include "plans/base/text.hpp"

namespace podwave {
namespace adapters {
namespace {

using namespace std::chrono_literals;

/// Reports that come so close together share a commit.
constexpr Duration linger = 250ms;

std::optional<ActionId> action_of(const Report& report) {
  return std::visit(
      [](const auto& news) -> std::optional<ActionId> {
        if constexpr (requires { news.action; }) {
          return news.action;
        } else {
          return std::nullopt;
        }
      },
      report);
}

const Operation& operation_of(const Action& action) {
  const Operation* operation = find_operation(action.step->op);
  if (operation == nullptr || operation->run == nullptr) refuse(fmt::format("{} is not an operation", action.step->op));
  if (operation->info.kind == OperationInfo::Kind::component_step &&
      (action.component == nullptr || action.target == nullptr)) {
    refuse(fmt::format("{} works on a component, and the step has no `each`", action.step->op));
  }
  return *operation;
}

io::Task<Success> run_step(Attempt& attempt) {
  return operation_of(attempt.action()).run(attempt);
}

io::Task<Success> ask_if_drained(Attempt& attempt) {
  co_await attempt.schedulers().confirm_drained(attempt, attempt.action().must_be_drained);
  co_return Success();
}

class OwnAdapters : public DeviceAdapters {
 public:
  OwnAdapters(const Fleet& fleet, Outside outside)
      : runtime_(outside.runtime),
        peers_(fleet, std::move(outside)),
        schedulers_(peers_),
        notices_(peers_),
        inquiries_(fleet, peers_.outside()),
        first_read_(runtime_.now() + polling_floor) {}

  void start(Action action) override { begin(std::move(action), run_step); }
  void confirm_drained(Action action) override { begin(std::move(action), ask_if_drained); }

  bool is_winding_down(ActionId action) override {
    return std::ranges::any_of(
        winding_down_, [&](const auto& attempt) { return attempt->action().id == action && attempt->is_in_request(); });
  }

  void proceed(ActionId action) override {
    const auto found = running_.find(action);
    if (found != running_.end()) found->second->proceed();
  }

  void cancel(ActionId action) override {
    std::erase_if(reports_, [&](const Report& report) { return action_of(report) == action; });
    const auto found = running_.find(action);
    if (found == running_.end()) return;
    found->second->cancel();
    if (found->second->is_in_request()) winding_down_.push_back(found->second);
    running_.erase(found);
  }

  void read_workload() override { runtime_.spawn(report_workload()); }

  void inquire(Inquiry inquiry) override { runtime_.spawn(report_finding(std::move(inquiry))); }

  void notify(const Notice& notice) override { notices_.send(notice); }

  std::vector<Report> wait(Instant until) override {
    if (runtime_.run_until(until, [this] { return !reports_.empty(); })) {
      runtime_.run_until(std::min(until, runtime_.now() + linger), [] { return false; });
    }
    return std::exchange(reports_, {});
  }

  void scan(std::span<const DeviceId> devices, const Profiles& profiles,
            const std::function<void(DeviceId, Observation)>& found) override {
    scan_devices(peers_, devices, profiles, found);
  }

  std::vector<std::string> check_access(std::span<const DeviceId> devices) override {
    std::vector<std::string> problems = check_logins(devices);
    std::ranges::move(check_site_access(devices), std::back_inserter(problems));
    return problems;
  }

  std::vector<std::string> check_logins(std::span<const DeviceId> devices) override {
    return find_login_problems(peers_, devices);
  }

  std::vector<std::string> check_site_access(std::span<const DeviceId> devices) override {
    std::vector<std::string> problems = find_scheduler_problems(peers_, devices);
    runtime_.complete(inquiries_.check_access(problems));
    return problems;
  }

  std::vector<std::string> check_readiness(const Plan& plan, std::span<const DeviceId> devices) override {
    return find_readiness_problems(peers_, plan, devices);
  }

  std::map<std::string, std::string> collect_logs(DeviceId device, const Profile& profile) override {
    return read_logs(peers_, device, profile);
  }

  Workload workload() override {
    Workload found;
    runtime_.complete(schedulers_.read_workload(first_read_, found));
    return found;
  }

  void close() override {
    while (!running_.empty()) cancel(running_.begin()->first);
    peers_.end_sessions();
  }

  std::vector<std::string> undelivered_notices(bool wait) override { return notices_.undelivered(wait); }

 private:
  using Work = io::Task<Success> (*)(Attempt&);

  void begin(Action action, Work work) {
    const ActionId id = action.id;
    cancel(id);
    auto attempt = std::make_shared<Attempt>(peers_, schedulers_, std::move(action), reports_);
    running_.emplace(id, attempt);
    runtime_.spawn(carry_out(std::move(attempt), work));
  }

  io::Task<> report_workload() {
    Workload found;
    co_await schedulers_.read_workload(first_read_, found);
    reports_.emplace_back(std::move(found));
  }

  io::Task<> report_finding(Inquiry inquiry) {
    Finding finding = co_await inquiries_.answer(std::move(inquiry));
    reports_.emplace_back(std::move(finding));
  }

  /// A cancelled action's last request, such as an upload, may yet take effect. A look before its end would miss that.
  bool must_wait(const Action& action) {
    std::erase_if(winding_down_, [](const auto& attempt) { return !attempt->is_in_request(); });
    return std::ranges::any_of(winding_down_, [&](const auto& attempt) {
      const Action& other = attempt->action();
      return other.pod == action.pod && (!other.device || !action.device || other.device == action.device);
    });
  }

  /// A restart takes up thousands of actions. Begun all at once, none would have its handshake done before the others.
  /// A load is ended or watched before all else.
  Instant first_look(const Action& action) {
    if (runtime_.now() >= first_read_ || action.step->gate == Gate::stress) return first_read_;
    return first_read_ + 1ms * taken_up_++;
  }

  io::Task<> carry_out(std::shared_ptr<Attempt> attempt, Work work) {
    Outcome outcome{.action = attempt->action().id};
    try {
      co_await attempt->sleep_until(first_look(attempt->action()));
      while (must_wait(attempt->action())) co_await attempt->sleep_for(1s);
      Success success = co_await work(*attempt);
      success.note = printable(success.note);
      outcome.result = std::move(success);
    } catch (const Failed& failed) {
      outcome.result = Failure{failed.kind, printable(failed.what())};
    } catch (const Cancelled&) {
      co_return;
    }
    running_.erase(outcome.action);
    reports_.emplace_back(std::move(outcome));
  }

  io::Runtime& runtime_;
  Peers peers_;
  Schedulers schedulers_;
  Notices notices_;
  Inquiries inquiries_;
  /// The controller before this one may have polled a moment ago.
  Instant first_read_;
  int taken_up_ = 0;
  std::vector<Report> reports_;
  std::map<ActionId, std::shared_ptr<Attempt>> running_;
  std::vector<std::shared_ptr<Attempt>> winding_down_;
};

}  // namespace
}  // namespace adapters

std::unique_ptr<Adapters> make_adapters(const Fleet& fleet, Outside outside) {
  return make_device_adapters(fleet, std::move(outside));
}

std::unique_ptr<DeviceAdapters> make_device_adapters(const Fleet& fleet, Outside outside) {
  return std::make_unique<adapters::OwnAdapters>(fleet, std::move(outside));
}

}  // namespace podwave
