#pragma once

#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "adapters/adapters.hpp"
#include "adapters/emulator/lab_images.hpp"
#include "adapters/emulator/site.hpp"
#include "adapters/io/http.hpp"
#include "adapters/io/runtime.hpp"
#include "adapters/io/shell.hpp"
#include "orchestrator/gates/verdict.hpp"
#include "plans/base/files.hpp"

namespace podwave::test {

/// Stands between the adapters and the emulated devices, and lets a test see and spoil what passes.
template <class Request, class Answer>
struct Tap {
  /// An answer from here keeps the request from the device.
  std::function<std::optional<Answer>(const Request&)> instead;
  std::function<void(const Request&, Answer&)> edit;
  std::vector<Request> requests;
};

struct RigSpec {
  emulator::Model model = emulator::Model::gb200_nvl72;
  /// Of each, at most as many as the model has.
  int trays = 2;
  int switches = 2;
  int shelves = 1;
  /// For every device.
  emulator::Oddities oddities;
  /// Whether the compute trays have an `os` address.
  bool has_os = true;
  /// The model's own, unless it is given. `profile` is the text of a site's file for it.
  std::string platform;
  std::string profile;
  std::function<void(emulator::SiteSpec&)> adjust;
};

/// The adapters before one small emulated pod, on virtual time: trays c1, c2..., switches s1... and shelves p1...
/// It plays the engine's part.
class Rig {
 public:
  using Generation = emulator::Generation;
  using Effect = emulator::Effect::Kind;

  explicit Rig(const RigSpec& layout);
  explicit Rig(const std::function<void(emulator::SiteSpec&)>& adjust = {}) : Rig(RigSpec{.adjust = adjust}) {}
  ~Rig();
  Rig(const Rig&) = delete;
  Rig& operator=(const Rig&) = delete;

  /// `step` is one of the built-in profile's, or a scheduler's operation. With no device it is for the whole pod.
  Action action(const std::string& step, const std::string& device = {}, const std::string& component = {});
  /// Likewise towards the old release, as in a rollback.
  Action back(const std::string& step, const std::string& device, const std::string& component);
  /// What the lab's release asks for. Actions are given the first variant, and see changes to it.
  Target& target(Generation generation, const std::string& component, std::size_t variant = 0);
  /// The same action, with one more setting on its step.
  Action with(Action action, const std::string& key, const std::string& value);
  /// What a gate makes of a measurement.
  [[nodiscard]] Verdict judged(Gate gate, const Success& measured, Marks earlier = {}) const;

  /// These commit every intent at once.
  std::vector<Outcome> run_together(const std::vector<Action>& actions);
  Success succeed(const Action& action);
  Failure fail(const Action& action);
  /// Abandons the action so long after its first intent, and returns it as a new controller would start it again.
  Action kill(Action action, Duration after);
  /// Abandons it between the commit of its first intent and the effect.
  Action kill_before_effect(Action action);

  /// Carries a step out in spite of a mishap to its request that holds `text`. The test runs once for each mishap.
  Success survive(const Action& step, const std::string& text);

  /// Shuts a tray down, cycles it and boots it.
  void activate(const std::string& tray);
  void pass(Duration duration);
  /// The next request that holds `text` takes effect and loses its reply, or never arrives.
  void lose_reply_to(const std::string& text);
  void lose_request(const std::string& text);
  /// From now on, commands that hold `text` print this and do not reach their device.
  void answer_commands(const std::string& text, const io::CommandOutput& output);

  [[nodiscard]] Instant now() const { return runtime_->now(); }
  [[nodiscard]] DeviceId id(const std::string& device) const { return fleet.find_device(device).value(); }
  [[nodiscard]] Observation scan(const std::string& device);
  [[nodiscard]] emulator::DeviceTruth truth(const std::string& device);
  [[nodiscard]] long count(Effect kind) const;
  [[nodiscard]] std::vector<std::string> violations() const;
  [[nodiscard]] bool runs(const std::string& device, const std::string& component, Generation generation);

  std::string platform;
  Fleet fleet;
  Profiles profiles;
  std::string password = "right";
  Tap<io::HttpRequest, io::HttpResult> web;
  Tap<std::string, io::CommandResult> shell;
  std::vector<Intent> intents;
  std::vector<emulator::Effect> effects;
  std::unique_ptr<Adapters> adapters;

 private:
  class Network;

  void add_device(emulator::PodSpec& pod, const std::string& name, Role role, const RigSpec& layout);
  Intent await_intent(const Action& action);
  void lose(const std::string& text, bool arrives);

  ScratchFolder folder_;
  std::map<std::pair<Generation, std::string>, std::vector<Target>> targets_;
  std::map<std::string, StepSpec> scheduler_steps_;
  std::list<StepSpec> changed_steps_;
  std::vector<std::pair<std::string, std::shared_ptr<bool>>> losses_;
  std::size_t actions_made_ = 0;
  std::unique_ptr<io::Runtime> runtime_;
  std::unique_ptr<emulator::Site> site_;
  std::unique_ptr<Network> network_;
};

/// Comparing with this, rather than asking for `empty`, prints the violations.
inline const std::vector<std::string> none;

struct DrainedRig : Rig {
  explicit DrainedRig(const RigSpec& layout) : Rig(layout) { succeed(action("scheduler.drain")); }
  explicit DrainedRig(const std::function<void(emulator::SiteSpec&)>& adjust = {})
      : DrainedRig(RigSpec{.adjust = adjust}) {}
};

/// Gives one of the rig's devices a defect.
std::function<void(emulator::SiteSpec&)> with_defect(const std::string& device, emulator::Defect defect);

inline void give_c2_a_job(emulator::SiteSpec& spec) {
  spec.pods[0].devices[1].busy_for = std::chrono::hours{2};
}

inline io::HttpResult http(int status, std::string body = {}) {
  return io::HttpResponse{.status = status, .body = std::move(body)};
}

/// Replaces every `from` in a reply's body.
void replace_in(io::HttpResult& result, const std::string& from, const std::string& to);

}  // namespace podwave::test
