#include "tests/adapters/rig.hpp"

#include <algorithm>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "adapters/emulator/blueprint.hpp"
#include "adapters/emulator/devices/linux/stand_ins.hpp"
#include "adapters/emulator/in_process.hpp"
#include "adapters/host/quoting.hpp"
#include "orchestrator/gates/judge.hpp"
#include "plans/base/digest.hpp"
#include "plans/loader/load.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;

constexpr const char* login_node = "127.0.0.9";

Endpoint endpoint(std::string host, std::string user, bool sudo = false) {
  return {.host = std::move(host),
          .credential = std::make_shared<Credential>(Credential{.user = std::move(user), .sudo = sudo})};
}

std::string text_of(const std::string& command) {
  return command;
}

std::string text_of(const io::HttpRequest& request) {
  return fmt::format("{} {} {}", name_of(request.method), request.target, request.json);
}

template <class Request, class Answer>
void lose_once(Tap<Request, Answer>& tap, const std::string& text, bool arrives, const std::shared_ptr<bool>& done) {
  const io::Fault lost{io::Fault::Kind::lost, "the connection was cut"};
  const auto is_the_one = [=](const Request& request) {
    return text_of(request).find(text) != std::string::npos && !std::exchange(*done, true);
  };
  if (arrives) {
    tap.edit = [=](const Request& request, Answer& answer) {
      if (is_the_one(request)) answer = lost;
    };
  } else {
    tap.instead = [=](const Request& request) {
      return is_the_one(request) ? std::optional<Answer>{lost} : std::nullopt;
    };
  }
}

template <class Request, class Answer>
io::Task<Answer> through(Tap<Request, Answer>& tap, Request request, io::Task<Answer> to_device) {
  tap.requests.push_back(request);
  if (tap.instead) {
    if (auto answer = tap.instead(request)) co_return std::move(*answer);
  }
  Answer answer = co_await std::move(to_device);
  if (tap.edit) tap.edit(request, answer);
  co_return answer;
}

}  // namespace

class Rig::Network : public io::Http, public io::Ssh, public io::Programs {
 public:
  explicit Network(Rig& rig)
      : rig_(rig),
        http_(emulator::make_in_process_http(*rig.runtime_, rig.site_->endpoints())),
        ssh_(emulator::make_in_process_ssh(*rig.runtime_, rig.site_->endpoints())) {}

  io::Task<io::HttpResult> send(io::HttpRequest request) override {
    return through(rig_.web, request, http_->send(request));
  }
  io::Task<io::CommandResult> run(io::SshHost host, std::string command, std::chrono::seconds timeout) override {
    return through(rig_.shell, command, ssh_->run(host, command, timeout));
  }
  io::Task<std::optional<io::Fault>> put(io::SshHost host, std::filesystem::path file, std::string remote_path,
                                         std::chrono::seconds timeout) override {
    return ssh_->put(host, file, remote_path, timeout);
  }
  /// The controller's own host is the login node.
  io::Task<io::CommandResult> run(std::vector<std::string> words, std::chrono::seconds timeout) override {
    const io::SshHost host{{login_node, 22}, {"ops", Secret{"right"}}};
    return run(host, "sudo -n " + adapters::host::command_line(words), timeout);
  }
  io::Task<io::CommandResult> run_with(io::Environment added, std::vector<std::string> words,
                                       std::chrono::seconds timeout) override {
    if (!emulator::stands_in_for(*rig_.site_, added)) return run(std::move(words), timeout);
    return emulator::stand_in(*rig_.runtime_, *rig_.site_, std::move(added));
  }

 private:
  Rig& rig_;
  std::unique_ptr<io::Http> http_;
  std::unique_ptr<io::Ssh> ssh_;
};

Rig::Rig(const RigSpec& layout)
    : platform(layout.platform.empty() ? std::string(name_of(layout.model)) : layout.platform),
      runtime_(io::make_virtual_runtime(parse_instant("2026-03-01T12:00:00Z").value())) {
  Problems problems;
  if (!layout.profile.empty()) write_file(folder_ / "profiles" / (platform + ".yaml"), layout.profile);
  profiles = load_profiles(folder_ / "profiles", &known_operations(), problems);
  throw_if_errors(problems);

  fleet.schedulers["slurm"] = {Scheduler::Type::slurm, endpoint(login_node, "ops", true)};
  fleet.add(Pod{.name = "pod", .platform = platform, .scheduler = "slurm", .mirror = "https://mirror.invalid/images"});
  emulator::PodSpec pod{.name = "pod", .model = layout.model};
  const emulator::Blueprint& blueprint = emulator::blueprint_of(layout.model);
  const auto add = [&](char letter, Role role, int asked, const emulator::Blueprint::Kind& kind) {
    for (int number = 1; number <= std::min(asked, kind.per_rack * blueprint.racks); ++number) {
      add_device(pod, letter + std::to_string(number), role, layout);
    }
  };
  add('c', Role::compute, layout.trays, blueprint.trays);
  add('s', Role::switch_tray, layout.switches, blueprint.switches);
  add('p', Role::power, layout.shelves, blueprint.shelves);

  const Secret secret{password};
  emulator::SiteSpec spec{.pods = {pod},
                          .login_node = login_node,
                          .bmc = {"root", secret},
                          .switch_os = {"admin", secret},
                          .host = {"ops", secret}};
  if (layout.adjust) layout.adjust(spec);
  for (const Generation generation : {Generation::old_release, Generation::new_release}) {
    const auto images = folder_ / std::to_string(static_cast<int>(generation));
    for (const auto& part : write_lab_images(images, pod.model, spec.pods, generation, emulator::ImageSize::small)) {
      Target made{.platform = platform, .component = part.name, .packages = part.packages, .match = part.match};
      for (const auto& [pattern, version] : part.versions) made.expect.push_back({pattern, {version}});
      if (!part.image.empty()) {
        made.image = Image{part.image, sha256_of_file(part.image)};
        spec.mirrored_files.try_emplace(part.image.filename().string(), part.image.string());
      }
      targets_[{generation, part.name}].push_back(std::move(made));
    }
  }
  emulator::learn_lab_images(spec);
  site_ = emulator::make_site(*runtime_, std::move(spec));
  site_->on_effect([this](const emulator::Effect& effect) { effects.push_back(effect); });

  network_ = std::make_unique<Network>(*this);
  const auto password_of = [this](const Credential& /*credential*/) { return Secret{password}; };
  adapters = make_adapters(fleet, {*runtime_, *network_, *network_, *network_, password_of});
}

Rig::~Rig() {  // NOLINT(bugprone-exception-escape): CHECK does not throw.
  for (const auto& [text, has_happened] : losses_) {
    INFO("a request with this was to be lost: " << text);
    CHECK(*has_happened);
  }
  adapters->close();
  runtime_->shutdown();
  adapters.reset();
}

void Rig::add_device(emulator::PodSpec& pod, const std::string& name, Role role, const RigSpec& layout) {
  Device device{.name = name, .role = role, .node = name};
  emulator::DeviceSpec spec{
      .name = name, .kind = parse_enum<emulator::DeviceKind>(name_of(role)).value(), .oddities = layout.oddities};
  if (role != Role::switch_tray || emulator::blueprint_of(layout.model).has_switch_bmcs) {
    spec.bmc = fmt::format("127.0.1.{}", pod.devices.size() + 1);
    device.bmc = endpoint(spec.bmc, "root");
  }
  if (role == Role::switch_tray || (role == Role::compute && layout.has_os)) {
    spec.os = fmt::format("127.0.2.{}", pod.devices.size() + 1);
    device.os = role == Role::compute ? endpoint(spec.os, "ops", true)
                                      : endpoint(spec.os, "admin", layout.model == emulator::Model::helios);
  }
  fleet.add(std::move(device));
  pod.devices.push_back(std::move(spec));
}

Action Rig::action(const std::string& step, const std::string& device, const std::string& component) {
  const Profile& profile = *profiles.at(platform);
  const StepSpec* spec = profile.step(step);
  if (spec == nullptr) spec = &(scheduler_steps_[step] = {.name = step, .op = step, .takes = {1s}, .deadline = 3h});
  const auto position = static_cast<std::size_t>(std::ranges::find(spec->each, component) - spec->each.begin());
  const bool is_stress = spec->gate == Gate::stress;
  const Duration takes = is_stress ? 7min : spec->takes.at(spec->takes.size() > 1 ? position : 0);

  Action made{.id = {.step = StepId{++actions_made_}},
              .name = fmt::format("test-{}", actions_made_),
              .profile = &profile,
              .step = spec,
              .takes = takes,
              .due = now() + takes,
              .allowed = spec->deadline + (is_stress ? takes : 0s)};
  if (device.empty()) {
    made.members = fleet.pods().front().devices;
  } else {
    made.device = id(device);
  }
  if (!component.empty()) {
    made.component = profile.component(component);
    made.target = &target(Generation::new_release, component);
  }
  return made;
}

Action Rig::back(const std::string& step, const std::string& device, const std::string& component) {
  Action made = action(step, device, component);
  made.target = &target(Generation::old_release, component);
  made.downgrade = true;
  made.is_rollback = true;
  return made;
}

Target& Rig::target(Generation generation, const std::string& component, std::size_t variant) {
  return targets_.at({generation, component}).at(variant);
}

Action Rig::with(Action action, const std::string& key, const std::string& value) {
  changed_steps_.emplace_back(*action.step).settings[key] = value;
  action.step = &changed_steps_.back();
  return action;
}

Verdict Rig::judged(Gate gate, const Success& measured, Marks earlier) const {
  const GpuSpec& gpus = profiles.at(platform)->role(Role::compute)->gpus;
  const auto trays = static_cast<std::size_t>(std::ranges::count(fleet.devices(), Role::compute, &Device::role));
  const auto pod_gpus = trays * static_cast<std::size_t>(gpus.count);
  return judge(gate, measured.measurement,
               {.gpus = gpus, .earlier = std::move(earlier), .pod_gpus = pod_gpus, .fleet = &fleet});
}

std::vector<Outcome> Rig::run_together(const std::vector<Action>& actions) {
  for (const Action& one : actions) adapters->start(one);
  std::vector<Outcome> outcomes;
  const Instant limit = now() + 24h;
  while (outcomes.size() < actions.size() && now() < limit) {
    for (Report& report : adapters->wait(limit)) {
      if (const auto* intent = std::get_if<Intent>(&report)) {
        intents.push_back(*intent);
        adapters->proceed(intent->action);
      } else {
        outcomes.push_back(std::get<Outcome>(std::move(report)));
      }
    }
  }
  REQUIRE(outcomes.size() == actions.size());
  return outcomes;
}

Success Rig::succeed(const Action& action) {
  const Outcome outcome = run_together({action}).front();
  if (const auto* failure = std::get_if<Failure>(&outcome.result)) FAIL(action.step->name << ": " << failure->message);
  return std::get<Success>(outcome.result);
}

Failure Rig::fail(const Action& action) {
  const Outcome outcome = run_together({action}).front();
  if (const auto* success = std::get_if<Success>(&outcome.result))
    FAIL(action.step->name << " succeeded: " << success->output);
  return std::get<Failure>(outcome.result);
}

Intent Rig::await_intent(const Action& action) {
  adapters->start(action);
  const std::vector<Report> reports = adapters->wait(now() + 24h);
  REQUIRE(reports.size() == 1);
  if (const auto* outcome = std::get_if<Outcome>(&reports.front())) {
    const auto* failure = std::get_if<Failure>(&outcome->result);
    FAIL(action.step->name << " ended with no intent: " << (failure ? failure->message : "success"));
  }
  return std::get<Intent>(reports.front());
}

Action Rig::kill(Action action, Duration after) {
  action.before = await_intent(action).before;
  adapters->proceed(action.id);
  pass(after);
  adapters->cancel(action.id);
  return action;
}

Action Rig::kill_before_effect(Action action) {
  action.before = await_intent(action).before;
  adapters->cancel(action.id);
  return action;
}

Success Rig::survive(const Action& step, const std::string& text) {
  const std::string mishap = GENERATE("reply lost", "request lost", "killed before", "killed at once", "killed later");
  INFO(mishap);
  if (mishap == "reply lost") lose_reply_to(text);
  if (mishap == "request lost") lose_request(text);
  if (mishap == "killed before") return succeed(kill_before_effect(step));
  if (mishap == "killed at once") return succeed(kill(step, 1s));
  return succeed(mishap == "killed later" ? kill(step, 30min) : step);
}

void Rig::activate(const std::string& tray) {
  for (const char* step : {"compute.shutdown", "compute.aux", "compute.boot"}) succeed(action(step, tray));
}

void Rig::pass(Duration duration) {
  runtime_->run_until(now() + duration, [] { return false; });
}

void Rig::lose(const std::string& text, bool arrives) {
  const auto done = std::make_shared<bool>(false);
  losses_.emplace_back(text, done);
  lose_once(web, text, arrives, done);
  lose_once(shell, text, arrives, done);
}

void Rig::lose_reply_to(const std::string& text) {
  lose(text, true);
}

void Rig::lose_request(const std::string& text) {
  lose(text, false);
}

void Rig::answer_commands(const std::string& text, const io::CommandOutput& output) {
  shell.instead = [=](const std::string& command) -> std::optional<io::CommandResult> {
    if (command.find(text) == std::string::npos) return std::nullopt;
    return output;
  };
}

Observation Rig::scan(const std::string& device) {
  std::vector<Observation> found;
  const std::vector devices{id(device)};
  adapters->scan(devices, profiles, [&](DeviceId /*id*/, Observation one) { found.push_back(std::move(one)); });
  REQUIRE(found.size() == 1);
  return found.front();
}

emulator::DeviceTruth Rig::truth(const std::string& device) {
  const auto all = site_->truth();
  return *std::ranges::find(all, device, &emulator::DeviceTruth::name);
}

long Rig::count(Effect kind) const {
  return std::ranges::count(effects, kind, &emulator::Effect::kind);
}

std::vector<std::string> Rig::violations() const {
  std::vector<std::string> lines;
  for (const auto& one : site_->violations()) {
    lines.push_back(fmt::format("{} on {}: {}", name_of(one.kind), one.subject, one.detail));
  }
  return lines;
}

bool Rig::runs(const std::string& device, const std::string& component, Generation generation) {
  const emulator::Versions held = truth(device).inventory;
  return target(generation, component).is_met_by({held.begin(), held.end()});
}

std::function<void(emulator::SiteSpec&)> with_defect(const std::string& device, emulator::Defect defect) {
  return [=](emulator::SiteSpec& spec) {
    std::ranges::find(spec.pods.front().devices, device, &emulator::DeviceSpec::name)->defects.push_back(defect);
  };
}

void replace_in(io::HttpResult& result, const std::string& from, const std::string& to) {
  if (!result) return;
  for (auto at = result->body.find(from); at != std::string::npos; at = result->body.find(from, at + to.size())) {
    result->body.replace(at, from.size(), to);
  }
}

}  // namespace podwave::test
