#include "tests/adapters/scratch_root.hpp"

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "adapters/io/http.hpp"
#include "adapters/transports/transports.hpp"
#include "tests/support/skipping.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Words = std::vector<std::string>;

const std::filesystem::path scripts_folder = "tests/adapters/scratch_root";
constexpr const char* search_path = "PATH=/usr/sbin:/usr/bin:/sbin:/bin";

class NoHttp : public io::Http {
 public:
  io::Task<io::HttpResult> send(io::HttpRequest /*request*/) override {
    co_return io::Fault{io::Fault::Kind::refused, "the host has no BMC"};
  }
};

}  // namespace

/// Takes the place of SSH.
class ScratchRoot::Entrance : public io::Ssh {
 public:
  Entrance(io::Programs& programs, pid_t keeper, const std::filesystem::path& root)
      : programs_(programs), keeper_(std::to_string(keeper)), root_(root) {}

  [[nodiscard]] Words words_for(const std::string& command) const {
    return {"env", "-i", search_path, "HOME=/root", "nsenter", "-t", keeper_,
            "-m",  "-n", "chroot",    root_,        "sh",      "-c", command};
  }
  io::Task<io::CommandResult> run(io::SshHost /*host*/, std::string command,
                                  std::chrono::seconds /*timeout*/) override {
    return programs_.run(words_for(command), 10min);
  }
  io::Task<std::optional<io::Fault>> put(io::SshHost /*host*/, std::filesystem::path file, std::string remote_path,
                                         std::chrono::seconds /*timeout*/) override {
    Process copy{words_for("cat >" + remote_path), file};
    REQUIRE(copy.wait().status == 0);
    co_return std::nullopt;
  }

 private:
  io::Programs& programs_;
  std::string keeper_;
  std::string root_;
};

ScratchRoot::ScratchRoot()
    : profile{.name = "own", .roles = {{.role = Role::compute, .probes = {"host.inventory", "command.version"}}}},
      runtime_(io::make_real_runtime({.speed = 15})),
      programs_(io::make_local_programs(*runtime_)),
      http_(std::make_unique<NoHttp>()) {
  fleet.add(Pod{.name = "pod", .platform = profile.name});
  const auto root = std::make_shared<Credential>(Credential{.user = "root"});
  fleet.add(Device{.name = "h1", .role = Role::compute, .os = Endpoint{.host = "h1", .credential = root}});
}

ScratchRoot::~ScratchRoot() {
  runtime_->shutdown();
}

bool ScratchRoot::start(const Words& scripts, const Words& programs) {
  for (const std::string& program : programs) {
    if (Process({"env", search_path, "sh", "-c", "command -v \"$0\"", program}).wait().status == 0) continue;
    skip(program + " is not installed");
    return false;
  }
  keeper_ = std::make_unique<Process>(Words{"unshare", "-m", "-n", "sh", scripts_folder / "mount.sh", folder_.path()});
  eventually("the scratch root", [&] { return !keeper_->is_running() || !keeper_->out().empty(); });
  if (!keeper_->is_running()) {
    skip("a scratch root needs the right to mount: " + keeper_->err());
    return false;
  }
  entrance_ = std::make_unique<Entrance>(*programs_, keeper_->id(), folder_ / "root");
  const auto password_of = [](const Credential& /*credential*/) { return Secret{"none"}; };
  adapters_ = make_adapters(fleet, {*runtime_, *http_, *entrance_, *programs_, password_of});
  std::string text;
  for (const std::string& script : scripts) text += read_file(scripts_folder / script);
  run(text);
  return true;
}

std::string ScratchRoot::run(const std::string& command) {
  const Finished finished = Process{entrance_->words_for("[ -e /run/scratch-root ] || exit\n" + command)}.wait();
  INFO(finished.out << finished.err);
  REQUIRE(finished.status == 0);
  return finished.out;
}

void ScratchRoot::add(Component component, const std::string& operation) {
  profile.steps.push_back({.name = component.name, .role = Role::compute, .op = operation, .each = {component.name}});
  profile.components.push_back(std::move(component));
}

ScratchRoot::Result ScratchRoot::carry_out(const Target& target, const std::string& operation) {
  StepSpec step = *profile.step(target.component);
  if (!operation.empty()) step.op = operation;
  // It is always nearly due, so that it is looked at often however slow this machine is.
  const Action action{.id = {.step = StepId{++actions_made_}},
                      .name = fmt::format("test-{}", actions_made_),
                      .device = DeviceId{0},
                      .profile = &profile,
                      .step = &step,
                      .component = profile.component(target.component),
                      .target = &target,
                      .downgrade = target.downgrade,
                      .takes = 4s,
                      .due = runtime_->now(),
                      .allowed = 5h};
  adapters_->start(action);
  for (;;) {
    for (const Report& report : adapters_->wait(Instant::max())) {
      if (const auto* outcome = std::get_if<Outcome>(&report)) return outcome->result;
      intents.push_back(std::get<Intent>(report));
      adapters_->proceed(action.id);
    }
  }
}

Words ScratchRoot::preflight(const Target& target, const Target* way_back) {
  Plan plan;
  plan.profiles = {{profile.name, std::make_shared<Profile>(profile)}};
  plan.targets = {target};
  plan.changes = {{.target = 0}};
  if (way_back != nullptr) {
    plan.previous = {*way_back};
    plan.changes[0].way_back = 0;
  }
  plan.pods = {{.name = "pod", .platform = profile.name, .devices = {{.name = "h1", .changes = {ChangeId{0}}}}}};
  const std::vector devices{DeviceId{0}};
  Words problems = adapters_->check_readiness(plan, devices);
  // The room is that of this machine's memory.
  std::erase_if(problems, [](const std::string& line) { return line.find("MB free") != std::string::npos; });
  return problems;
}

Observation ScratchRoot::scan() {
  Observation found;
  const std::vector devices{DeviceId{0}};
  const Profiles profiles{{profile.name, std::make_shared<Profile>(profile)}};
  adapters_->scan(devices, profiles, [&](DeviceId /*id*/, Observation one) { found = std::move(one); });
  return found;
}

std::string said(const ScratchRoot::Result& result) {
  if (const auto* failure = std::get_if<Failure>(&result)) return failure->message;
  const std::string& note = std::get<Success>(result).note;
  return note.empty() ? "ok" : "ok: " + note;
}

}  // namespace podwave::test
