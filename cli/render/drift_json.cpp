#include <boost/json/value.hpp>

#include "cli/render/drift_view.hpp"
#include "cli/render/json_values.hpp"
#include "cli/render/layout.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {
namespace {

namespace json = boost::json;
using drift::Compliance;
using drift::Report;

json::object tally_json(const drift::Tally& tally) {
  json::object counts{{"total", tally.total()}};
  for (const Compliance each : {Compliance::compliant, Compliance::drifted, Compliance::unknown, Compliance::unjudged})
    counts[name_of(each)] = tally[each];
  return counts;
}

json::array groups_json(std::string_view key, const std::map<std::string, drift::GroupTally>& groups) {
  json::array rows;
  for (const auto& [value, group] : groups) {
    rows.push_back(json::object{
        {key, printable_or_null(value)}, {"pods", tally_json(group.pods)}, {"devices", tally_json(group.devices)}});
  }
  return rows;
}

json::array components_json(const Report& report) {
  json::array rows;
  for (const auto& [name, row] : report.components) {
    rows.push_back(json::object{{"platform", name.first},
                                {"component", name.second},
                                {"releases", json::array(row.releases.begin(), row.releases.end())},
                                {"devices", tally_json(row.devices)}});
  }
  return rows;
}

json::array findings_json(const Fleet& fleet, const Report& report) {
  json::array rows;
  for (const auto& [finding, devices] : report.findings) {
    rows.push_back(json::object{{"kind", name_of(finding.kind)},
                                {"component", printable_or_null(finding.component)},
                                {"entry", printable_or_null(finding.entry)},
                                {"running", printable_or_null(finding.running)},
                                {"wanted", printable_or_null(finding.wanted)},
                                {"inactive", printable_or_null(finding.inactive)},
                                {"note", printable_or_null(finding.note)},
                                {"counts_as", name_of(finding.compliance())},
                                {"devices", names_json(fleet, devices)}});
  }
  return rows;
}

json::array mixtures_json(const Fleet& fleet, const Report& report) {
  json::array rows;
  for (const drift::PodVerdict& pod : report.pods) {
    for (const drift::Mixture& mixture : pod.mixtures) {
      json::array sides;
      for (const auto& [version, devices] : mixture.sides)
        sides.push_back(json::object{{"version", printable(version)}, {"devices", names_json(fleet, devices)}});
      rows.push_back(json::object{
          {"pod", fleet[pod.id].name},
          {"component", mixture.component},
          {"entry", printable(mixture.entry)},
          {"counts_as", name_of(mixture.is_excused ? drift::Compliance::unjudged : drift::Compliance::drifted)},
          {"versions", std::move(sides)}});
    }
  }
  return rows;
}

json::array remarks_json(const Fleet& fleet, const Report& report) {
  json::array rows;
  for (const auto& [remark, whom] : report.remarks) {
    rows.push_back(json::object{{"kind", name_of(remark.kind)},
                                {"subject", printable_or_null(remark.subject)},
                                {"pods", names_json(fleet, whom.pods)},
                                {"devices", names_json(fleet, whom.devices)}});
  }
  return rows;
}

json::value readings_json(const std::optional<StoredReadings>& stored) {
  if (!stored) return nullptr;
  const auto instant = [](const std::optional<Instant>& at) {
    return printable_or_null(at ? format_instant(*at) : "");
  };
  return json::object{{"oldest", instant(stored->oldest)},
                      {"newest", instant(stored->newest)},
                      {"max_age_s", whole_seconds(stored->max_age)}};
}

}  // namespace

json::object drift_json(const Fleet& fleet, const DriftSurvey& survey, const LabelKeys& labels,
                        const std::vector<Remedy>& remedies) {
  const Report& report = survey.report;
  json::object by_label;
  for (const std::string& key : labels.keys) by_label[key] = groups_json("value", drift::by_label(fleet, report, key));
  json::array pods;
  for (const drift::PodVerdict& pod : report.pods)
    pods.push_back(json::object{{"name", fleet[pod.id].name}, {"state", name_of(pod.compliance)}});
  json::array commands;
  for (const auto& [purpose, command] : remedies)
    commands.push_back(json::object{{"purpose", purpose}, {"command", command}});
  return {{"compliant", report.is_compliant()},
          {"release", printable_or_null(survey.release)},
          {"at", format_instant(survey.at)},
          {"stored_readings", readings_json(survey.stored)},
          {"pods", tally_json(report.all.pods)},
          {"devices", tally_json(report.all.devices)},
          {"by_component", components_json(report)},
          {"by_platform", groups_json("platform", drift::by_platform(fleet, report))},
          {"by_label", std::move(by_label)},
          {"pod_states", std::move(pods)},
          {"findings", findings_json(fleet, report)},
          {"mixed", mixtures_json(fleet, report)},
          {"remarks", remarks_json(fleet, report)},
          {"remedies", std::move(commands)}};
}

}  // namespace podwave::cli
