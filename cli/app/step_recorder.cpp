#include "cli/app/step_recorder.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/io/http.hpp"

namespace podwave::cli {
namespace {

std::string step_of(const Action& action) {
  if (action.component == nullptr) return action.step->name;
  return fmt::format("{} ({})", action.step->name, action.component->name);
}

}  // namespace

void StepRecorder::start(Action action) {
  if (!visit_) visit_ = action.id.visit;
  if (visit_ != action.id.visit && trouble_.empty()) trouble_ = "a gate failed";
  if (!trouble_.empty()) return;
  note_leg(action);
  const bool is_for_scheduler = action.step->op == operations::resume;
  Lane& lane = lanes_[is_for_scheduler ? std::nullopt : action.device];
  lane.actions.push_back(std::move(action));
  if (lane.actions.size() == 1) twin_->adapters().start(lane.actions.front());
}

void StepRecorder::note_leg(const Action& action) {
  if (action.target == nullptr) return;
  for (std::size_t index = 0; index < plan_->changes.size(); ++index) {
    const Target& installed = plan_->target_of(ChangeId{index});
    if (installed.component != action.target->component) continue;
    if (installed.wanted_versions() == action.target->wanted_versions()) leg_ = plan_->changes[index].leg;
  }
}

StepRecorder::Lane* StepRecorder::lane_of(ActionId action) {
  for (auto& [device, lane] : lanes_) {
    if (std::ranges::find(lane.actions, action, &Action::id) != lane.actions.end()) return &lane;
  }
  return nullptr;
}

void StepRecorder::proceed(ActionId action) {
  if (Lane* lane = lane_of(action)) lane->is_about_to_act = true;
  twin_->adapters().proceed(action);
}

void StepRecorder::cancel(ActionId action) {
  twin_->adapters().cancel(action);
  finish(action);
}

void StepRecorder::finish(ActionId action) {
  Lane* lane = lane_of(action);
  if (lane == nullptr) return;
  const bool was_running = lane->actions.front().id == action;
  std::erase_if(lane->actions, [&](const Action& one) { return one.id == action; });
  if (!was_running) return;
  lane->is_about_to_act = false;
  if (!lane->actions.empty()) twin_->adapters().start(lane->actions.front());
}

std::vector<Report> StepRecorder::wait(Instant until) {
  if (!reports_.empty()) return std::exchange(reports_, {});
  std::vector<Report> reports = twin_->adapters().wait(until);
  for (const Report& report : reports) {
    const auto* outcome = std::get_if<Outcome>(&report);
    if (outcome == nullptr) continue;
    const auto* failure = std::get_if<Failure>(&outcome->result);
    const Lane* lane = lane_of(outcome->action);
    if (failure != nullptr && lane != nullptr && trouble_.empty()) {
      trouble_ = fmt::format("{} failed: {}", step_of(lane->actions.front()), failure->message);
    }
    finish(outcome->action);
  }
  return reports;
}

std::optional<DeviceId> StepRecorder::device_at(const std::string& host) const {
  const std::vector<Device>& devices = twin_->fleet().devices();
  const auto found = std::ranges::find_if(devices, [&](const Device& device) {
    return (device.bmc && device.bmc->host == host) || (device.os && device.os->host == host);
  });
  if (found == devices.end()) return std::nullopt;
  return DeviceId{static_cast<std::size_t>(found - devices.begin())};
}

void StepRecorder::keep(Sending::Way way, std::optional<DeviceId> device, std::string text) {
  Lane& lane = lanes_[device];
  if (lane.actions.empty()) throw std::logic_error{"no action can have sent " + text};
  lane.is_about_to_act = false;
  const Action& action = lane.actions.front();
  for (auto at = text.find(action.name); at != std::string::npos; at = text.find(action.name, at + job_name.size())) {
    text.replace(at, action.name.size(), job_name);
  }
  const bool has_legs = std::ranges::any_of(plan_->changes, [](const Change& change) { return change.leg > 0; });
  const std::string leg = has_legs && action.device ? fmt::format("leg {}: ", leg_ + 1) : "";
  sent_.push_back({leg + step_of(action), way, device, std::move(text)});
}

void StepRecorder::request(const io::HttpRequest& request) {
  const bool is_about_login = request.target.find("/Sessions") != std::string::npos;
  if (request.method == io::Method::get || is_about_login) return;
  std::string text = fmt::format("{} {}", name_of(request.method), request.target);
  if (!request.json.empty()) text += "\n" + request.json;
  if (!request.file.empty()) text += fmt::format("\n({}): @{}", request.content_type, request.file.string());
  for (const io::FormPart& part : request.form) {
    const auto* file = std::get_if<std::filesystem::path>(&part.content);
    const std::string content = file == nullptr ? std::get<std::string>(part.content) : "@" + file->string();
    text += fmt::format("\n{} ({}): {}", part.name, part.content_type, content);
  }
  const DeviceId device = device_at(request.address.host).value();
  const auto& bmc = twin_->fleet()[device].bmc;
  const bool is_to_bmc = bmc && bmc->host == request.address.host;
  keep(is_to_bmc ? Sending::Way::bmc_https : Sending::Way::os_https, device, std::move(text));
}

void StepRecorder::command(const std::string& host, const std::string& command) {
  const std::optional<DeviceId> device = device_at(host);
  if (lanes_[device].is_about_to_act) keep(device ? Sending::Way::ssh : Sending::Way::scheduler, device, command);
}

void StepRecorder::copy(const std::string& host, const std::filesystem::path& file, const std::string& remote_path) {
  keep(Sending::Way::sftp, device_at(host), fmt::format("put {} {}", file.string(), remote_path));
}

}  // namespace podwave::cli
