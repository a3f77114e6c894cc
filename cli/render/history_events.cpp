#include <fmt/core.h>

#include "cli/render/history_view.hpp"
#include "cli/render/progress_view.hpp"
#include "db/service_record.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {
namespace {

/// Steps print whole command lines.
constexpr std::size_t longest_in_table = 200;

std::string labels_of(db::History& history, const std::string& pod) {
  const auto found = history.pods().find(pod);
  if (found == history.pods().end()) return {};
  std::string text;
  for (const Label& label : found->second.labels)
    text += fmt::format("{}{}={}", text.empty() ? "" : "; ", label.key, label.value);
  return text;
}

void list_pods_of(db::History& history, const db::Filter& filter, const RolloutSnapshot& rollout, Sheet& sheet) {
  const Plan& plan = *rollout.record.plan;
  for (const PodRecord& pod : rollout.pods) {
    const PlannedPod& planned = plan.pods[pod.position];
    const Instant from = pod.drained.value_or(pod.emptied.value_or(pod.since));
    const Instant until = is_final(pod.state) ? pod.since : history.now();
    if (!filter.hardware.covers(planned.name, {}, pod.since, pod.rollout) || !filter.period.overlaps(from, until) ||
        !db::matches_any(filter.outcomes, name_of(pod.state))) {
      continue;
    }
    const auto time = pod.emptied && pod.returned ? db::Cell{*pod.returned - *pod.emptied} : db::Cell{};
    const std::string& wave = plan.waves[pod.wave].name;
    if (sheet.is_table()) {
      sheet.add({rollout.record.name, planned.name, wave, name_of(pod.state), or_blank(pod.emptied), time, pod.note},
                is_final(pod.state) && !is_success(pod.state) ? Tone::warning : Tone::plain);
      continue;
    }
    sheet.add({rollout.record.name, planned.name, planned.platform, or_blank(labels_of(history, planned.name)),
               static_cast<std::int64_t>(planned.gpus), wave, name_of(pod.state), or_blank(pod.drained),
               or_blank(pod.emptied), or_blank(pod.returned), time, pod.staging_time, or_blank(pod.note)});
  }
}

}  // namespace

std::string story_of(const db::JournalEntry& event) {
  std::string step = event.kind == Event::Kind::request ? "" : event.step;
  if (!event.component.empty() && event.component != step) step += " of " + event.component;
  const bool is_cut = event.kind >= Event::Kind::intent && event.kind != Event::Kind::seen;
  return fmt::format("{}{}{}{}", step, step.empty() ? "" : ": ",
                     printable(event.text, is_cut ? longest_in_table : 2000), describe_asker(event.asker));
}

void list_events(db::History& history, const db::Filter& filter, const db::EventQuestion& question, Sheet& sheet) {
  sheet.is_table() ? sheet.begin(words("Time", "Rollout", "Subject", "Serial", "Event"))
                   : sheet.begin(words("id", "at", "kind", "rollout", "pod", "device", "serial", "step", "component",
                                       "outcome", "text", "person", "reason", "ticket"));
  sheet.finish(db::for_each_event(history, filter, question, [&](const db::JournalEntry& event) {
    const bool shows_serial = !event.device.empty() && (!sheet.is_table() || filter.hardware.is_of_devices());
    const std::string serial = shows_serial ? db::serial_at(history.connection(), event.device, event.at) : "";
    const std::string_view rollout = history.name_of(event.rollout);
    if (sheet.is_table()) {
      const std::string& subject = event.device.empty() ? event.pod : event.device;
      return sheet.add({event.at, rollout, subject, serial, story_of(event)}, tone_of(event.kind));
    }
    sheet.add({event.id, event.at, name_of(event.kind), or_blank(rollout), or_blank(event.pod), or_blank(event.device),
               or_blank(serial), or_blank(event.step), or_blank(event.component), or_blank(event.outcome), event.text,
               or_blank(event.asker.person), or_blank(event.asker.reason), or_blank(event.asker.ticket)});
  }));
}

void list_requests(db::History& history, const db::Filter& filter, const db::EventQuestion& question, Sheet& sheet) {
  sheet.is_table() ? sheet.begin(words("Time", "Person", "Action", "Ticket", "Reason", "What came of it"))
                   : sheet.begin(words("id", "at", "person", "action", "rollout", "pods", "device", "outcome", "text",
                                       "reason", "ticket"));
  sheet.finish(db::for_each_event(history, filter, question, [&](const db::JournalEntry& event) {
    const Asker& asker = event.asker;
    if (sheet.is_table()) {
      const std::string text = event.device.empty() ? event.text : fmt::format("{}: {}", event.device, event.text);
      return sheet.add({event.at, asker.person, event.step, asker.ticket, asker.reason, text},
                       event.outcome == "refused" ? Tone::warning : Tone::plain);
    }
    sheet.add({event.id, event.at, asker.person, event.step, or_blank(history.name_of(event.rollout)),
               or_blank(event.pod.empty() ? event.named_pods : event.pod), or_blank(event.device), event.outcome,
               event.text, or_blank(asker.reason), or_blank(asker.ticket)});
  }));
}

void list_pods(db::History& history, const db::Filter& filter, Sheet& sheet) {
  sheet.is_table() ? sheet.begin(words("Rollout", "Pod", "Wave", "Outcome", "Empty at", "Pod time", "Note"))
                   : sheet.begin(words("rollout", "pod", "platform", "labels", "gpus", "wave", "outcome", "drained_at",
                                       "emptied_at", "returned_at", "pod_time_s", "staging_s", "note"));
  for (const db::RolloutEntry& rollout : history.rollouts()) {
    if (filter.rollout.value_or(rollout.id) == rollout.id && db::matches_any(filter.people, rollout.applied_by))
      list_pods_of(history, filter, history.snapshot(rollout.id), sheet);
  }
  sheet.finish();
}

}  // namespace podwave::cli
