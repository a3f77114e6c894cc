#include "tests/adapters/lone_rollout.hpp"

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "orchestrator/controller.hpp"
#include "orchestrator/forecast.hpp"
#include "plans/base/digest.hpp"
#include "plans/base/text.hpp"
#include "plans/loader/load.hpp"
#include "plans/planner/plan_file.hpp"
#include "plans/planner/planner.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using emulator::Generation;

constexpr DeviceId lone_tray{0};

Target target_of(const emulator::LabComponent& part, const std::string& release, const std::string& platform) {
  Target target{.release = release, .platform = platform, .component = part.name, .packages = part.packages};
  for (const auto& [pattern, version] : part.versions) target.expect.push_back({pattern, {version}});
  if (!part.image.empty()) target.image = Image{part.image, sha256_of_file(part.image)};
  return target;
}

}  // namespace

LoneRollout::LoneRollout(const LoneSpec& layout, Choices choices) : LonePod(layout), choices_(std::move(choices)) {
  const std::string platform{choices_.profile.empty() ? name_of(layout.model) : "own"};
  if (!choices_.profile.empty()) write_file(folder / "profiles/own.yaml", choices_.profile);
  Problems problems;
  profiles_ = load_profiles(folder / "profiles", &known_operations(), problems);
  policy_ =
      parse_policy("format: 1\nwaves: [{name: all, up_to: 100%}]\nlimits: {out_of_service: 1}", "policy", problems);
  throw_if_errors(problems);

  for (const std::string& name : choices_.components) {
    release.targets.push_back(target_of(component(name), "new", platform));
    release.previous.push_back(target_of(component(name, Generation::old_release), "old", platform));
  }

  const auto endpoint = [this](const char* address) {
    return Endpoint{address, ports.https, ports.ssh, std::make_shared<Credential>(Credential{.user = user})};
  };
  fleet_.schedulers["own"] = layout.speed ? Scheduler{} : Scheduler{Scheduler::Type::slurm, endpoint(login_node)};
  fleet_.add(Pod{.name = "pod",
                 .platform = platform,
                 .scheduler = "own",
                 .mirror = choices_.has_mirror ? "http://mirror.invalid/images" : ""});
  fleet_.add(Device{.name = "c1",
                    .node = "c1",
                    .bmc = endpoint(bmc),
                    .os = layout.has_os ? std::optional{endpoint(host)} : std::nullopt,
                    .gpus = profiles_.at(platform)->role(Role::compute)->gpus.count});
  site->on_effect([this](const emulator::Effect& effect) { effects_.push_back(effect); });
  start_adapters();
}

LoneRollout::~LoneRollout() {
  runtime->shutdown();
}

void LoneRollout::start_adapters() {
  if (!adapters_.empty()) adapters_.back()->close();
  // A new controller cannot know when the last one looked at what.
  pass(2s);
  const auto password_of = [this](const Credential& /*credential*/) { return Secret{choices_.password}; };
  adapters_.push_back(make_adapters(fleet_, {*runtime, *http, *ssh, *programs, password_of}));
}

Observation LoneRollout::scan() {
  Observation seen;
  adapters_.back()->scan({&lone_tray, 1}, profiles_, [&](DeviceId /*id*/, Observation one) { seen = std::move(one); });
  return seen;
}

Plan LoneRollout::plan() {
  const Observations observations{{lone_tray, scan()}};
  if (observations.at(lone_tray).state != Observation::State::read) throw InputError(observations.at(lone_tray).error);
  Plan made = make_plan({fleet_, profiles_, release, policy_, {PodId{0}}}, observations);
  made.author = "tester";
  made.forecast = forecast(fleet_, made, {});
  made.id = digest_of(made);
  const auto problems = adapters_.back()->check_readiness(made, {&lone_tray, 1});
  if (!problems.empty()) throw InputError(join(problems));
  return made;
}

std::string LoneRollout::objection() {
  std::string words;
  try {
    plan();
  } catch (const InputError& error) {
    words = error.what();
  }
  start_adapters();
  return words;
}

std::string LoneRollout::run_controller(std::optional<Duration> lifetime) {
  const Instant limit = now() + 12h;
  for (bool is_over = false; !is_over;) {
    const Instant ends = lifetime ? now() + *lifetime : limit;
    Controller controller{fleet_, *database_, *adapters_.back(), *this};
    while (!is_over && now() < ends) is_over = !controller.turn(ends) || controller.is_idle() || now() >= limit;
    has_lost_a_controller_ = has_lost_a_controller_ || !is_over;
    start_adapters();
  }
  return std::string{name_of(database_->rollout(rollout_).value().pods.front().state)};
}

std::string LoneRollout::apply(std::optional<Duration> lifetime) {
  database_.emplace(folder / "podwave.db", fleet_);
  rollout_ = database_->submit(plan(), {"tester"}, {.approvals_given = true});
  return run_controller(lifetime);
}

std::string LoneRollout::roll_back() {
  database_->submit(rollout_, Recall{}, {"tester"});
  return run_controller({});
}

void LoneRollout::check_updated(const std::string& state, int writes_lost) {
  INFO(story());
  REQUIRE(state == "updated");
  CHECK(runs(Generation::new_release));
  CHECK(flashes() == std::vector(choices_.components.size(), 1));
  CHECK(count(emulator::Effect::Kind::flash) == std::ssize(choices_.components) + writes_lost);
  CHECK(count(emulator::Effect::Kind::restart, "compute.bmc") <= 1);
  CHECK(harm().empty());
}

void LoneRollout::check_rolled_back(const std::string& state) {
  INFO(story());
  REQUIRE(state == "rolled-back");
  CHECK(runs(Generation::old_release));
  CHECK(flashes() == std::vector(choices_.components.size(), 2));
  CHECK(harm().empty());
}

std::string LoneRollout::story() {
  std::string text;
  for (const db::JournalEntry& entry : database_->journal().headlines(rollout_)) {
    text += fmt::format("{} {} {}\n", format_instant(entry.at), entry.step, entry.text);
  }
  text += "On the device:\n";
  for (const emulator::Effect& effect : effects_) {
    text += fmt::format("{} {} {}\n", format_instant(effect.when), name_of(effect.kind), effect.detail);
  }
  return text;
}

bool LoneRollout::runs(Generation generation) const {
  const emulator::Versions held = truth().inventory;
  const Inventory inventory{held.begin(), held.end()};
  return std::ranges::all_of(generation == Generation::new_release ? release.targets : release.previous,
                             [&](const Target& target) { return target.is_met_by(inventory); });
}

std::vector<int> LoneRollout::flashes() const {
  std::vector<int> counts;
  counts.reserve(choices_.components.size());
  for (const std::string& name : choices_.components) counts.push_back(truth().flashes.at(name));
  return counts;
}

long LoneRollout::count(emulator::Effect::Kind kind, std::string_view detail) const {
  return std::ranges::count_if(effects_, [&](const emulator::Effect& effect) {
    return effect.kind == kind && effect.detail.starts_with(detail);
  });
}

std::vector<std::string> LoneRollout::harm() {
  std::vector<std::string> lines;
  for (const auto& one : site->violations()) {
    // Over sockets a busy machine can bring two requests closer together than they were sent.
    if (servers && one.kind == emulator::Violation::Kind::polled_too_fast) continue;
    lines.push_back(fmt::format("{}: {}", name_of(one.kind), one.detail));
  }
  // A controller that goes while its BMC is down cannot log out.
  if (!has_lost_a_controller_ && sessions_open() > 0) lines.emplace_back("a session is open");
  const adapters::Json service = read("/redfish/v1/UpdateService");
  for (const char* flag : {"HttpPushUriTargetsBusy", "HttpPushUriOptionsBusy"}) {
    if (service[flag].serialized() == "true") lines.push_back(fmt::format("{} is set", flag));
  }
  if (service["HttpPushUriOptions"]["ForceUpdate"].serialized() == "true") lines.emplace_back("ForceUpdate is set");
  return lines;
}

}  // namespace podwave::test
