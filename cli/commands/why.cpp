#include <algorithm>

#include <boost/json/value.hpp>

#include "cli/commands/queries.hpp"
#include "cli/render/explanation_view.hpp"
#include "cli/render/layout.hpp"

namespace podwave::cli {

ExitCode run_why(const WhyOptions& options, const Console& console) {
  Site site{NamedFiles::unchecked};
  std::vector<Explanation> answers = explain(site, options.name, options.rollout);
  if (console.wants_json()) {
    boost::json::array listed;
    for (const Explanation& answer : answers) listed.push_back(explanation_json(site.fleet(), answer));
    console.result(boost::json::object{{"answers", std::move(listed)}});
    return ExitCode::done;
  }
  // The list may be cut short, so what a person must see to comes first.
  const auto comes_first = [](const Explanation& one) {
    return one.subject == "rollout " + one.rollout || one.waits_for_person();
  };
  if (options.name.empty()) std::ranges::stable_partition(answers, comes_first);
  Lines lines;
  std::set<std::string> remedies;
  for (const Explanation& answer : answers) {
    append(lines, describe_explanation(site.fleet(), answer, site.now()));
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
