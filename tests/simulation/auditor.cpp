#include "tests/simulation/auditor.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "db/step_kind.hpp"
#include "plans/base/text.hpp"

// What is checked as things happen. auditor_states.cpp has what is checked of a whole site.
namespace podwave::test {
namespace {

using Effect = emulator::Effect::Kind;
using db::StepKind;

bool can_cause(const StepSpec& step, Effect effect) {
  const StepKind kind = db::kind_of(step);
  const auto is_about = [&](std::initializer_list<const char*> words) {
    return kind == StepKind::activate &&
           std::ranges::any_of(words, [&](const char* word) { return step.op.find(word) != std::string::npos; });
  };
  switch (effect) {
    case Effect::upload:
    case Effect::stage:
      return kind == StepKind::stage || kind == StepKind::install;
    case Effect::flash:
    case Effect::driver_install:
      return kind == StepKind::install;
    case Effect::power_off:
      return is_about({"shutdown", "cycle"});
    case Effect::aux_cycle:
      return is_about({"cycle"});
    case Effect::power_on:
      return is_about({"boot", "power_on", "cycle"});
    case Effect::restart:
      return kind == StepKind::install || is_about({"restart", "cycle", "activate"});
    case Effect::load:
      return kind == StepKind::check;
    case Effect::drain:
      return step.op == operations::drain;
    case Effect::resume:
      return step.op == operations::resume;
  }
  return false;
}

/// One request may flash several chips, and a load has several parts. The others need an intent each.
bool uses_up_intent(Effect effect) {
  return effect != Effect::flash && effect != Effect::stage && effect != Effect::load && effect != Effect::restart;
}

}  // namespace

Auditor::Auditor(const SmallSite& site, emulator::Site& racks, db::Database& database)
    : site_(site), racks_(racks), database_(database), first_found_(racks.truth()) {}

void Auditor::read_journal() {
  std::vector<db::JournalEntry> events;
  {
    auto rows = database_.connection().query("SELECT * FROM events WHERE id > ? ORDER BY id", last_read_);
    for (db::JournalEntry event; db::read_entry(rows, event); last_read_ = event.id) events.push_back(event);
  }
  for (const db::JournalEntry& event : events) take(event);
}

void Auditor::take(const db::JournalEntry& event) {
  if (event.kind == Event::Kind::request && event.outcome == "granted") {
    for (const std::string_view pod : split(event.named_pods, ',')) {
      if (event.step == "stop") stopped_.emplace(pod);
      if (event.step == "resume") stopped_.erase(std::string{pod});
    }
  } else if (event.kind == Event::Kind::halt) {
    const RolloutSnapshot rollout = database_.rollout(*event.rollout).value();
    const Halt& halt =
        rollout.record.halts.at(std::min(halts_read_[*event.rollout]++, rollout.record.halts.size() - 1));
    for (const PlannedPod& pod : rollout.record.plan->pods) {
      const bool is_halted = halt.platform.empty() || halt.platform == pod.platform;
      if (is_halted && !touched_.contains({*event.rollout, pod.name})) spared_.emplace(*event.rollout, pod.name);
    }
  } else if (event.kind == Event::Kind::intent) {
    const Profile& profile = *site_.profiles.at(site_.fleet[site_.fleet.find_pod(event.pod).value()].platform);
    const StepSpec& step = *visit_steps::find(profile, event.step);
    intentions_[event.device.empty() ? event.pod : event.device].push_back(
        {event.at, &step, why_forbidden(event, step)});
    if (step.installs()) touched_.emplace(*event.rollout, event.pod);
  } else if (event.kind == Event::Kind::outside) {
    report(fmt::format("{}: the history says that podwave did not do this: {}", event.device, event.text));
  }
}

std::string Auditor::why_forbidden(const db::JournalEntry& intent, const StepSpec& step) {
  if (stopped_.contains(intent.pod)) return "its pod was stopped";
  const bool is_new_work = !step.each.empty() || &step == &visit_steps::drain();
  return is_new_work && spared_.contains({*intent.rollout, intent.pod})
             ? "its rollout had halted before the pod was touched"
             : "";
}

void Auditor::witness(const emulator::Effect& effect) {
  effects_.push_back(effect);
  // A shelf notes an upload's start, and then names its file.
  if (effect.kind == Effect::upload && effect.detail.empty() && effect.device.find("-ps") != std::string::npos) return;
  read_journal();
  const auto device = site_.fleet.find_device(effect.device);
  const std::pair use{effect.device, effect.kind};
  Intention* cause = nullptr;
  for (const std::string& subject : {effect.device, device ? site_.fleet[site_.fleet[*device].pod].name : ""}) {
    auto& own = intentions_[subject];
    const auto latest = std::find_if(own.rbegin(), own.rend(), [&](const Intention& one) {
      return one.at <= effect.when && can_cause(*one.step, effect.kind) && !one.used.contains(use);
    });
    if (latest != own.rend() && (cause == nullptr || latest->at > cause->at)) cause = &*latest;
  }
  const std::string what =
      fmt::format("{} {} {} {}", format_instant(effect.when), name_of(effect.kind), effect.device, effect.detail);
  if (cause == nullptr) return report("promise 1: no intent was committed for " + what);
  if (!cause->forbidden.empty()) report(fmt::format("promise 7: {}, though {}", what, cause->forbidden));
  if (uses_up_intent(effect.kind)) cause->used.insert(use);
}

std::vector<std::string> Auditor::breaches() const {
  std::vector<std::string> all = breaches_;
  std::ranges::transform(racks_.violations(), std::back_inserter(all), [](const emulator::Violation& violation) {
    return fmt::format("{}: {} {}: {}", name_of(violation.kind), format_instant(violation.when), violation.subject,
                       violation.detail);
  });
  return all;
}

std::string Auditor::story() {
  std::multimap<Instant, std::string> lines;
  auto rows = database_.connection().query("SELECT * FROM events ORDER BY id");
  for (db::JournalEntry event; db::read_entry(rows, event);) {
    lines.emplace(event.at,
                  fmt::format("{} {} {} {} {}: {}", name_of(event.kind), event.rollout.value_or(RolloutId{}).index(),
                              event.device.empty() ? event.pod : event.device, event.step, event.component,
                              printable(event.text, 300)));
  }
  for (const emulator::Effect& effect : effects_)
    lines.emplace(effect.when, fmt::format("EFFECT {} {} {}", effect.device, name_of(effect.kind), effect.detail));
  std::string text;
  for (const auto& [at, line] : lines) text += fmt::format("{} {}\n", format_instant(at), line);
  return text;
}

}  // namespace podwave::test
