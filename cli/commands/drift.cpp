#include "cli/commands/drift.hpp"

#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "cli/render/drift_view.hpp"
#include "plans/bans.hpp"
#include "plans/base/text.hpp"
#include "plans/spelling.hpp"

namespace podwave::cli {
namespace {

LabelKeys label_keys(const Fleet& fleet, const std::vector<std::string>& asked) {
  std::set<std::string_view> known;
  for (const Pod& pod : fleet.pods()) {
    if (pod.state == HardwareState::absent) continue;
    for (const Label& label : pod.labels) known.insert(label.key);
  }
  for (const std::string& key : asked) {
    if (known.contains(key)) continue;
    throw InputError{
        fmt::format("--by: no pod has a label `{}`; {}", printable(key),
                    known.empty() ? "the fleet has no labels" : suggest(key, std::vector(known.begin(), known.end())))};
  }
  return asked.empty() ? LabelKeys{{known.begin(), known.end()}} : LabelKeys{asked, true};
}

}  // namespace

ExitCode run_drift(const DriftOptions& options, const Console& console) {
  Site site{options.no_scan ? NamedFiles::unchecked : NamedFiles::must_exist};
  const Fleet& fleet = site.fleet();
  std::optional<Release> release;
  if (!options.release.empty()) release = site.draft_release(options.release, NamedFiles::unchecked);
  if (release && release->targets.empty())
    throw InputError{fmt::format("{} names no version, so there is nothing to compare with", options.release)};
  const Policy policy = load_site_policy(options.policy);
  require_known_bans(site.profiles(), policy);
  const LabelKeys labels = label_keys(fleet, options.by);
  const DriftQuestion question{release ? &*release : nullptr, policy, select_devices(fleet, options.selector),
                               options.no_scan ? std::optional{options.max_age} : std::nullopt};

  const DriftSurvey survey = survey_drift(site, question, console);
  const std::vector<Remedy> remedies = find_remedies(site, survey.report, options);
  if (console.wants_json()) {
    console.say(Lines{describe_verdict(survey)});
    console.result(drift_json(fleet, survey, labels, remedies));
  } else {
    console.result(describe_drift(fleet, survey, labels));
    console.result(describe_remedies(remedies));
  }
  return survey.report.is_compliant() ? ExitCode::done : ExitCode::exceptions;
}

}  // namespace podwave::cli
