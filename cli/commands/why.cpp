#include <algorithm>

#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "cli/app/site.hpp"
#include "cli/commands/commands.hpp"
#include "cli/render/layout.hpp"
#include "cli/render/progress_view.hpp"
#include "cli/render/report_view.hpp"
#include "orchestrator/engine/engine.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {
namespace {

namespace json = boost::json;

/// What was asked about: a device, a pod, or with neither, the rollouts.
struct Subject {
  std::optional<PodId> pod;
  std::optional<DeviceId> device;
};

struct Answer {
  std::string rollout;
  std::string subject;
  std::string state;
  std::string note;
  std::vector<Hold> holds;
  /// What is needed besides the commands of its holds.
  std::string remedy;
};

Subject find_subject(const Fleet& fleet, const std::string& name) {
  if (name.empty()) return {};
  if (const auto pod = fleet.find_pod(name)) return {pod};
  if (const auto device = fleet.find_device(name)) return {fleet[*device].pod, device};
  throw InputError{fmt::format("the fleet has no pod or device {}", name)};
}

class Explainer {
 public:
  Explainer(Site& site, Subject subject)
      : site_(site), fleet_(site.fleet()), subject_(subject), engine_(fleet_, site.database().load()) {}

  void explain(const RolloutSnapshot& rollout, std::vector<Answer>& answers) const {
    const RolloutRecord& record = rollout.record;
    if (!subject_.pod) {
      Answer answer{record.name, "rollout " + record.name, std::string{name_of(record.state)}};
      if (!record.halts.empty()) answer.note = record.halts.front().reason;
      if (auto hold = engine_.hold(record.id, site_.now())) answer.holds.push_back(std::move(*hold));
      answers.push_back(with_remedy(std::move(answer), record));
    }
    for (const PodRecord& pod : rollout.pods) {
      const std::string& name = record.plan->pods[pod.position].name;
      const auto id = fleet_.find_pod(name);
      if (!id || (subject_.pod && subject_.pod != id)) continue;
      // The rollout's own hold speaks for those that wait for their turn.
      if (!subject_.pod && (pod.state == PodState::pending || pod.state == PodState::staged)) continue;
      Answer answer{record.name, name, words_for(pod.state), pod.note, engine_.holds(record.id, *id, site_.now())};
      if (pod.state == PodState::not_started) answer.note = "the rollout halted: " + record.halts.front().reason;
      if (record.plan->purpose == Purpose::adoption && pod.state == PodState::current) {
        answer.state = "adopted";
        answer.note = fmt::format("release {} became its baseline; `podwave drift --pod {}` shows whether it runs that",
                                  record.plan->release, name);
      }
      if (subject_.device) narrow_to_device(answer);
      if (subject_.pod || !answer.holds.empty()) answers.push_back(with_remedy(std::move(answer), record));
    }
  }

 private:
  /// A device with nothing of its own to wait for is waiting for the rest of its pod.
  void narrow_to_device(Answer& answer) const {
    std::vector<Hold> own;
    for (Hold hold : answer.holds) {
      if (std::ranges::count(hold.devices, *subject_.device) == 0) continue;
      hold.devices = {*subject_.device};
      own.push_back(std::move(hold));
    }
    if (!own.empty()) answer.holds = std::move(own);
  }

  [[nodiscard]] Answer with_remedy(Answer answer, const RolloutRecord& record) const {
    if (!record.ended && !site_.has_controller()) {
      answer.remedy = fmt::format("No controller is running. Continue with {}.", command_to_continue(record));
    }
    return answer;
  }

  const Site& site_;
  const Fleet& fleet_;
  Subject subject_;
  Engine engine_;
};

std::vector<Answer> find_answers(Site& site, const WhyOptions& options) {
  const Fleet& fleet = site.fleet();
  const Subject subject = find_subject(fleet, options.name);
  std::vector<Answer> answers;
  if (!site.has_history()) {
    site.rollouts(options.rollout);  // throws if one is named
    return answers;
  }
  const auto reading = site.database().transaction(db::Transaction::Mode::read);
  for (const Quarantine& entry : site.database().quarantines()) {
    if (entry.pod != subject.pod || (subject.device && entry.device && entry.device != subject.device)) continue;
    answers.push_back(
        {.subject = entry.device ? fleet[*entry.device].name : fleet[entry.pod].name,
         .state = "in quarantine",
         .note = entry.reason,
         .holds = {{.reason = "a repair",
                    .since = entry.since,
                    .command = entry.device ? "podwave quarantine repair --device " + fleet[*entry.device].name
                                            : "podwave quarantine repair --pod " + fleet[entry.pod].name}}});
  }
  for (const Restraint& restraint : site.database().restraints()) {
    if (restraint.pod != subject.pod) continue;
    answers.push_back({.subject = fleet[restraint.pod].name,
                       .state = restraint.kind == Restraint::Kind::stop ? "stopped" : "held",
                       .note = "by " + restraint.origin});
  }
  const Explainer explainer{site, subject};
  for (const RolloutSnapshot& rollout : site.rollouts(options.rollout)) explainer.explain(rollout, answers);
  return answers;
}

std::vector<std::string> names_in(const Fleet& fleet, const Hold& hold) {
  std::vector<std::string> names;
  names.reserve(hold.devices.size());
  for (const DeviceId device : hold.devices) names.push_back(fleet[device].name);
  return names;
}

Lines describe(const Fleet& fleet, const Answer& answer, Instant now) {
  Lines lines{{fmt::format("{} is {}{}", answer.subject, answer.state, answer.note.empty() ? "" : ": " + answer.note),
               Tone::strong}};
  for (const Hold& hold : answer.holds) {
    std::string text = "  waits for " + hold.reason;
    if (!hold.devices.empty()) text += " on " + brief_names(names_in(fleet, hold));
    std::vector<std::string> times;
    if (hold.since) times.push_back(format_duration(now - *hold.since) + " so far");
    if (hold.until)
      times.push_back(*hold.until > now ? format_duration(*hold.until - now) + " more at most" : "past its deadline");
    lines.push_back({times.empty() ? text : fmt::format("{} ({})", text, join(times)),
                     hold.command.empty() ? Tone::plain : Tone::warning});
    if (!hold.command.empty()) lines.push_back({"    to unblock it: " + hold.command, Tone::warning});
  }
  return lines;
}

json::object answer_json(const Fleet& fleet, const Answer& answer) {
  const auto instant = [](const std::optional<Instant>& when) {
    return when ? json::value(format_instant(*when)) : json::value();
  };
  json::array waits;
  for (const Hold& hold : answer.holds) {
    const auto names = names_in(fleet, hold);
    waits.push_back(json::object{{"for", hold.reason},
                                 {"devices", json::array(names.begin(), names.end())},
                                 {"since", instant(hold.since)},
                                 {"until", instant(hold.until)},
                                 {"command", hold.command.empty() ? json::value() : json::value(hold.command)}});
  }
  return {{"rollout", answer.rollout}, {"subject", answer.subject}, {"state", answer.state},
          {"note", answer.note},       {"waits", std::move(waits)}, {"remedy", answer.remedy}};
}

}  // namespace

ExitCode run_why(const WhyOptions& options, const Console& console) {
  Site site{NamedFiles::unchecked};
  const std::vector<Answer> answers = find_answers(site, options);
  if (console.wants_json()) {
    json::array listed;
    for (const Answer& answer : answers) listed.push_back(answer_json(site.fleet(), answer));
    console.result(json::object{{"answers", std::move(listed)}});
    return ExitCode::done;
  }
  Lines lines;
  std::set<std::string> remedies;
  for (const Answer& answer : answers) {
    append(lines, describe(site.fleet(), answer, site.now()));
    if (!answer.remedy.empty()) remedies.insert(answer.remedy);
  }
  if (options.name.empty()) lines = shortened(std::move(lines));
  for (const std::string& remedy : remedies) lines.push_back({remedy, Tone::warning});
  if (answers.empty())
    lines.push_back(
        {options.name.empty() ? "This site has had no rollout." : options.name + " is not in any current rollout."});
  console.result(lines);
  return ExitCode::done;
}

}  // namespace podwave::cli
