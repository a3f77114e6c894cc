#include "cli/render/drift_view.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "cli/render/device_troubles.hpp"
#include "cli/render/layout.hpp"
#include "cli/render/names.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {
namespace {

using drift::Compliance;
using drift::Finding;
using drift::GroupTally;
using drift::Remark;
using drift::Report;
using drift::Tally;
using Texts = std::vector<std::string>;

Tone tally_tone(const Tally& tally) {
  if (tally[Compliance::drifted] > 0) return Tone::bad;
  return tally[Compliance::unknown] > 0 ? Tone::warning : Tone::plain;
}

void add_section(Lines& lines, std::string heading, Tone tone, const Lines& body) {
  if (body.empty()) return;
  append(lines, {{}, {std::move(heading), tone}});
  append(lines, body);
}

Texts with_counts(Texts cells, const Tally& tally) {
  cells.push_back(with_commas(tally.total()));
  for (const Compliance each : {Compliance::compliant, Compliance::drifted, Compliance::unknown, Compliance::unjudged})
    cells.push_back(tally[each] == 0 ? "-" : with_commas(tally[each]));
  return cells;
}

Lines describe_components(const Report& report) {
  if (report.components.empty()) return {};
  Table table;
  table.add({"Platform", "Component", "Release", "Devices", "Comply", "Drifted", "Unknown"});
  for (const auto& [name, row] : report.components) {
    Texts cells =
        with_counts({name.first, name.second, join(Texts(row.releases.begin(), row.releases.end()))}, row.devices);
    cells.pop_back();
    table.add(std::move(cells), tally_tone(row.devices));
  }
  return table.lines();
}

Table table_of_pods(const std::string& subject) {
  Table table;
  table.add({subject, "Pods", "Comply", "Drifted", "Unknown", "Not judged"});
  return table;
}

Lines describe_platforms(const Fleet& fleet, const Report& report) {
  Table table = table_of_pods("Platform");
  for (const auto& [platform, group] : drift::by_platform(fleet, report))
    table.add(with_counts({platform}, group.pods), tally_tone(group.pods));
  return table.lines();
}

Lines describe_labels(const Fleet& fleet, const Report& report, const LabelKeys& labels) {
  constexpr std::size_t most = 6;
  if (labels.keys.empty()) return {};
  Table table = table_of_pods("Label");
  Lines cuts;
  for (const std::string& key : labels.keys) {
    const auto groups = drift::by_label(fleet, report, key);
    std::vector<std::pair<std::string, GroupTally>> rows{groups.begin(), groups.end()};
    if (!labels.were_asked_for && rows.size() > most) {
      std::ranges::stable_sort(rows, std::greater{}, [](const auto& row) {
        return std::pair{row.second.pods[Compliance::drifted], row.second.pods[Compliance::unknown]};
      });
      cuts.push_back({fmt::format("  These are the worst of {1} values of {0}; --by {0} lists all.", key,
                                  with_commas(rows.size()))});
      rows.resize(most);
    }
    for (const auto& [value, group] : rows) {
      table.add(with_counts({value.empty() ? "no " + key : fmt::format("{}={}", key, value)}, group.pods),
                tally_tone(group.pods));
    }
  }
  Lines lines = table.lines();
  append(lines, cuts);
  return lines;
}

std::string part_in(const std::string& component, const std::string& entry) {
  return component.empty() || entry.empty() ? component + entry : fmt::format("{} ({})", component, entry);
}

/// A package of many entries gets one row, if they all differ on the same devices.
Lines describe_differences(const Fleet& fleet, const Report& report) {
  std::map<std::pair<std::string, std::vector<DeviceId>>, std::vector<const Finding*>> rows;
  for (const auto& [finding, devices] : report.findings) {
    if (finding.kind == Finding::Kind::differs) rows[{finding.component, devices}].push_back(&finding);
  }
  if (rows.empty()) return {};
  Table table;
  table.add({"Component", "Entry", "Runs", "Wanted", "Devices"});
  for (const auto& [key, findings] : rows) {
    const Finding& first = *findings.front();
    const std::string names = brief_names(names_for(fleet, key.second));
    table.add({first.component,
               findings.size() > 1 ? fmt::format("{} +{}", first.entry, findings.size() - 1) : first.entry,
               first.running, first.wanted, first.note.empty() ? names : fmt::format("{} ({})", names, first.note)});
  }
  // A whole stack on a few platforms is still worth seeing at once.
  constexpr std::size_t most_whole = 60;
  return rows.size() > most_whole ? shortened(table.lines()) : table.lines();
}

std::string describe(const Finding& finding) {
  const std::string part = part_in(finding.component, finding.entry);
  switch (finding.kind) {
    case Finding::Kind::banned:
      return fmt::format("{} runs {}{}{}", part, finding.running, finding.note.empty() ? "" : ": ", finding.note);
    case Finding::Kind::pending:
    case Finding::Kind::staged:
      return fmt::format("{} runs {} and holds {}; {}", part, finding.running.empty() ? "unknown" : finding.running,
                         finding.inactive, finding.note);
    case Finding::Kind::unreachable:
      return "unreachable: " + finding.note;
    case Finding::Kind::incomplete:
      return "read in part: " + finding.note;
    case Finding::Kind::unreadable:
      return fmt::format("cannot tell what {} runs: {}", part, finding.note);
    default:
      return finding.note;
  }
}

template <class Chosen>
Lines describe_findings(const Fleet& fleet, const Report& report, Chosen is_chosen) {
  DeviceTroubles texts;
  for (const auto& [finding, devices] : report.findings) {
    if (!is_chosen(finding)) continue;
    const std::string text = describe(finding);
    for (const DeviceId device : devices) texts.add(text, fleet[device]);
  }
  return texts.lines(Tone::plain);
}

/// A pod's components that split its devices alike share a line.
Lines describe_mixtures(const Fleet& fleet, const Report& report, bool excused) {
  Lines lines;
  for (const drift::PodVerdict& pod : report.pods) {
    std::map<std::vector<DeviceId>, std::vector<const drift::Mixture*>> alike;
    for (const drift::Mixture& mixture : pod.mixtures) {
      if (mixture.is_excused == excused) alike[mixture.sides.front().devices].push_back(&mixture);
    }
    for (const auto& [majority, mixtures] : alike) {
      Texts sides;
      for (const auto& [version, devices] : mixtures.front()->sides)
        sides.push_back(fmt::format("{} on {}", version, brief_names(names_for(fleet, devices))));
      Texts others;
      for (std::size_t at = 1; at < mixtures.size(); ++at) others.push_back(mixtures[at]->component);
      lines.push_back({fmt::format("  {}: {} is {}{}{}", fleet[pod.id].name, mixtures.front()->component,
                                   join(sides, "; "), others.empty() ? "" : ". Also mixed: ", join(others))});
    }
  }
  return shortened(std::move(lines));
}

std::string describe(const Remark& remark, const std::string& release) {
  switch (remark.kind) {
    case Remark::Kind::left_out:
      return fmt::format("the release has nothing for {}; not judged", remark.subject);
    case Remark::Kind::no_baseline:
      return "no baseline";
    case Remark::Kind::pinned:
      return fmt::format("pinned to release {}{}", remark.subject,
                         release.empty() || release == remark.subject ? "" : "; not judged");
    case Remark::Kind::repair:
      return "in repair; not judged";
    case Remark::Kind::quarantined:
      return "in quarantine";
    case Remark::Kind::in_rollout:
      break;
  }
  return fmt::format("in rollout {}, which is unfinished", remark.subject);
}

Lines describe_remarks(const Fleet& fleet, const DriftSurvey& survey) {
  NamesByText texts;
  for (const auto& [remark, whom] : survey.report.remarks) {
    const std::string text = describe(remark, survey.release);
    for (const PodId pod : whom.pods) texts.add(text, fleet[pod].name);
    for (const DeviceId device : whom.devices) texts.add(text, fleet[device].name);
  }
  return texts.lines(Tone::plain);
}

Line describe_readings(const StoredReadings& stored, Instant now) {
  if (!stored.oldest || !stored.newest)
    return {"No device was contacted, and none has a stored reading.", Tone::warning};
  return {fmt::format("No device was contacted. The oldest reading is {} old ({}), and the newest {}.",
                      format_duration(now - *stored.oldest), format_instant(*stored.oldest),
                      format_duration(std::max(now - *stored.newest, Duration{}))),
          Tone::warning};
}

std::string standard_of(const DriftSurvey& survey) {
  return survey.release.empty() ? "the baselines" : "release " + survey.release;
}

std::string describe_tally(const Tally& tally, std::string_view noun) {
  Texts rest;
  for (const auto& [each, word] : {std::pair{Compliance::drifted, "drifted"}, std::pair{Compliance::unknown, "unknown"},
                                   std::pair{Compliance::unjudged, "not judged"}}) {
    if (tally[each] > 0) rest.push_back(fmt::format("{} {}", with_commas(tally[each]), word));
  }
  return fmt::format("{} of {}{}", with_commas(tally[Compliance::compliant]), count_of(tally.total(), noun),
                     rest.empty() ? "" : fmt::format(" ({})", join(rest)));
}

}  // namespace

Lines describe_drift(const Fleet& fleet, const DriftSurvey& survey, const LabelKeys& labels) {
  const Report& report = survey.report;
  Lines lines{{fmt::format("{} against {}", count_of(report.pods.size(), "pod"), standard_of(survey)), Tone::strong}};
  if (survey.stored) lines.push_back(describe_readings(*survey.stored, survey.at));
  add_section(lines, "By component:", Tone::strong, describe_components(report));
  add_section(lines, "By platform:", Tone::strong, describe_platforms(fleet, report));
  add_section(lines, "By label:", Tone::strong, describe_labels(fleet, report, labels));
  const auto those = [&](Finding::Kind kind) {
    return describe_findings(fleet, report, [&](const Finding& finding) { return finding.kind == kind; });
  };
  const auto is_unknown = [](const Finding& finding) { return finding.compliance() == Compliance::unknown; };
  add_section(lines, "What differs:", Tone::bad, describe_differences(fleet, report));
  add_section(lines, "Mixed pods:", Tone::bad, describe_mixtures(fleet, report, false));
  add_section(lines, "Banned by the policy:", Tone::bad, those(Finding::Kind::banned));
  add_section(lines, "Inactive firmware that is drift:", Tone::bad, those(Finding::Kind::pending));
  add_section(lines, "Staged firmware that does no harm:", Tone::strong, those(Finding::Kind::staged));
  add_section(lines, "Unknown:", Tone::warning, describe_findings(fleet, report, is_unknown));
  Lines excused = describe_findings(fleet, report, [](const Finding& finding) { return finding.is_excused; });
  append(excused, describe_mixtures(fleet, report, true));
  add_section(lines, "Not judged, as nothing is wanted of them:", Tone::warning, excused);
  add_section(lines, "Of note:", Tone::warning, describe_remarks(fleet, survey));
  append(lines, {{}, describe_verdict(survey)});
  return lines;
}

Line describe_verdict(const DriftSurvey& survey) {
  const GroupTally& all = survey.report.all;
  Line line{"Compliance is not shown", Tone::warning};
  if (all.pods[Compliance::drifted] > 0) line = {"Drift", Tone::bad};
  if (survey.report.is_compliant()) line = {"No drift", Tone::good};
  line.text += fmt::format("{}. In line with {}: {}, {}.", survey.stored ? " in the stored readings" : "",
                           standard_of(survey), describe_tally(all.pods, "pod"), describe_tally(all.devices, "device"));
  return line;
}

Lines describe_remedies(const std::vector<Remedy>& remedies) {
  Lines lines;
  for (const auto& [purpose, command] : remedies) append(lines, {{purpose + ":"}, {"  " + command, Tone::strong}});
  return lines;
}

}  // namespace podwave::cli
