#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "cli/render/history_view.hpp"
#include "cli/render/json_values.hpp"
#include "cli/render/standings_view.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {
namespace {

namespace json = boost::json;

std::string_view subject_of(const db::StoredVerdict& stored) {
  if (!stored.device.empty()) return stored.device;
  return stored.pod.empty() ? stored.platform : stored.pod;
}

std::string_view title_of(const db::StoredVerdict& stored) {
  return stored.step.empty() ? name_of(stored.gate) : stored.step;
}

Tone verdict_tone(const Verdict& verdict) {
  if (verdict.kind == Verdict::Kind::fail) return Tone::bad;
  return verdict.kind == Verdict::Kind::undecided ? Tone::warning : Tone::plain;
}

std::vector<std::string> output_lines(db::History& history, const db::StoredVerdict& stored) {
  const std::string output = db::output_of(history.connection(), stored);
  std::vector<std::string> lines;
  if (trim(output).empty()) return lines;
  std::ranges::transform(split(trim(output), '\n'), std::back_inserter(lines),
                         [](std::string_view line) { return printable(line, db::Verdicts::most_output); });
  return lines;
}

Lines describe_evidence(db::History& history, const db::StoredVerdict& stored, const Times& times) {
  Lines lines{
      {fmt::format("{} {} of {}{}, in rollout {}", times.to_the_second(stored.at), title_of(stored), subject_of(stored),
                   stored.serial.empty() ? "" : " (serial " + stored.serial + ")", history.name_of(stored.rollout)),
       Tone::strong},
      {fmt::format("  {}: {}", name_of(stored.verdict.kind), stored.verdict.detail), verdict_tone(stored.verdict)}};
  Table figures;
  for (const Figure& figure : stored.verdict.figures) {
    std::vector<std::string> limits;
    if (figure.least) limits.push_back(fmt::format("at least {:.6g}", *figure.least));
    if (figure.most) limits.push_back(fmt::format("at most {:.6g}", *figure.most));
    const bool is_beyond =
        figure.value < figure.least.value_or(figure.value) || figure.value > figure.most.value_or(figure.value);
    figures.add({figure.name, fmt::format("{:.10g}", figure.value), join(limits) + (is_beyond ? "  (not met)" : "")},
                is_beyond ? Tone::bad : Tone::plain);
  }
  append(lines, figures.lines(4));
  for (const std::string& line : output_lines(history, stored))
    lines.push_back({.text = "  | " + line, .is_verbatim = true});
  lines.emplace_back();
  return lines;
}

json::object evidence_json(db::History& history, const db::StoredVerdict& stored) {
  const auto text = [](std::string_view value) {
    return value.empty() ? json::value() : json::value(printable(value));
  };

  const auto output = output_lines(history, stored);
  return {{"id", stored.id},
          {"at", Times{{}, {}}.to_the_millisecond(stored.at)},
          {"rollout", text(history.name_of(stored.rollout))},
          {"gate", name_of(stored.gate)},
          {"step", text(stored.step)},
          {"platform", text(stored.platform)},
          {"pod", text(stored.pod)},
          {"device", text(stored.device)},
          {"serial", text(stored.serial)},
          {"outcome", name_of(stored.verdict.kind)},
          {"fault", text(stored.verdict.fault)},
          {"detail", stored.verdict.detail},
          {"figures", figures_json(stored.verdict)},
          {"output", texts_json(output)}};
}

}  // namespace

void list_verdicts(db::History& history, const db::Filter& filter, const db::VerdictQuestion& question, Sheet& sheet) {
  sheet.is_table() ? sheet.begin(words("Time", "Rollout", "Subject", "Gate", "Verdict", "Detail"))
                   : sheet.begin(words("id", "at", "rollout", "gate", "step", "platform", "pod", "device", "serial",
                                       "outcome", "fault", "detail"));
  sheet.finish(db::for_each_verdict(history, filter, question, [&](const db::StoredVerdict& stored) {
    const Verdict& verdict = stored.verdict;
    const std::string_view rollout = history.name_of(stored.rollout);
    if (sheet.is_table()) {
      return sheet.add({stored.at, rollout, subject_of(stored), title_of(stored), name_of(verdict.kind),
                        printable(verdict.detail, 200)},
                       verdict_tone(verdict));
    }
    sheet.add({stored.id, stored.at, or_blank(rollout), name_of(stored.gate), or_blank(stored.step),
               or_blank(stored.platform), or_blank(stored.pod), or_blank(stored.device), or_blank(stored.serial),
               name_of(verdict.kind), or_blank(verdict.fault), verdict.detail});
  }));
}

void print_evidence(db::History& history, const db::Filter& filter, const db::VerdictQuestion& question,
                    const Times& times, const Console& console) {
  json::array rows;
  std::size_t count = 0;
  const bool was_cut = db::for_each_verdict(history, filter, question, [&](const db::StoredVerdict& stored) {
    ++count;
    console.wants_json() ? rows.push_back(evidence_json(history, stored))
                         : console.result(describe_evidence(history, stored, times));
  });
  if (console.wants_json()) console.result(json::object{{"rows", std::move(rows)}, {"truncated", was_cut}});
  if (count == 0 && !console.wants_json()) console.say("Nothing in the history matches.");
  if (was_cut) console.say(fmt::format("These are the last {}; `--limit 0` gives all.", count_of(count, "verdict")));
}

}  // namespace podwave::cli
