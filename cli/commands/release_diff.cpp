#include "plans/release_diff.hpp"

#include <algorithm>

#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "cli/app/site.hpp"
#include "cli/commands/release.hpp"
#include "cli/render/json_values.hpp"
#include "cli/render/layout.hpp"
#include "plans/base/text.hpp"
#include "plans/variants.hpp"

namespace podwave::cli {
namespace {

namespace json = boost::json;
using Aspect = TargetDifference::Aspect;

constexpr std::size_t digest_digits = 12;

json::object target_json(const TargetDiff& diff) {
  const Target& target = diff.latest();
  json::array differences;
  for (const TargetDifference& difference : diff.differences) {
    differences.push_back(json::object{{"what", name_of(difference.aspect)},
                                       {"of", difference.subject},
                                       {"from", or_null(difference.before)},
                                       {"to", or_null(difference.after)}});
  }
  return {{"platform", target.platform},          {"component", target.component},
          {"match", traits_json(target.match)},   {"included_from", target.included_from},
          {"change", name_of(diff.edit())},       {"same_version_other_image", diff.is_reissue()},
          {"differences", std::move(differences)}};
}

json::value reason_json(const Rule* rule) {
  if (rule == nullptr) return {};
  return json::object{{"because", rule->because}, {"place", printable(rule->place)}};
}

json::object diff_json(const ReleaseDiff& diff, const Release& before, const Release& after) {
  const auto release_json = [](const Release& release) {
    return json::object{{"name", release.name},
                        {"file", printable(release.files.front().path.string())},
                        {"all_or_nothing", release.all_or_nothing}};
  };
  json::array components;
  for (const TargetDiff& target : diff.targets) components.push_back(target_json(target));
  json::array rules;
  for (const Sides<Rule>& rule : diff.rules) {
    rules.push_back(json::object{{"platform", rule.latest().platform},
                                 {"rule", statement_of(rule.latest())},
                                 {"change", name_of(rule.edit())},
                                 {"from", reason_json(rule.before)},
                                 {"to", reason_json(rule.after)}});
  }
  return {{"from", release_json(before)},        {"to", release_json(after)},      {"same", diff.empty()},
          {"components", std::move(components)}, {"unchanged", diff.same_targets}, {"rules", std::move(rules)}};
}

std::string describe_values(const TargetDifference& difference, Edit edit) {
  const std::string one = difference.before.value_or("none");
  const std::string other = difference.after.value_or("none");
  // Digests are cut short unless they would then look alike.
  const bool is_cut = difference.aspect == Aspect::sha256 && !other.starts_with(one.substr(0, digest_digits));
  const std::size_t length = is_cut ? digest_digits : std::string::npos;
  if (edit == Edit::changed) return fmt::format("{} -> {}", one.substr(0, length), other.substr(0, length));
  return (edit == Edit::added ? other : one).substr(0, length);
}

Lines describe_target(const TargetDiff& diff) {
  const Target& target = diff.latest();
  std::string heading = fmt::format("  {}", target.component);
  if (!target.match.empty()) heading += fmt::format(" ({})", describe_match(target.match));
  if (!target.included_from.empty()) heading += fmt::format(", from {}", target.included_from);
  Lines lines{{fmt::format("{}: {}", heading, name_of(diff.edit()))}};
  Table table;
  for (const TargetDifference& difference : diff.differences) {
    table.add({std::string{trim(fmt::format("{} {}", name_of(difference.aspect), difference.subject))},
               describe_values(difference, diff.edit())});
  }
  append(lines, table.lines(4));
  if (diff.is_reissue())
    lines.push_back(
        {"    The same version with another image: devices that run it will not be updated.", Tone::warning});
  return lines;
}

Lines describe_rule(const Sides<Rule>& rule) {
  Lines lines{{fmt::format("  rule {}: {}", name_of(rule.edit()), describe(rule.latest()))}};
  if (rule.edit() != Edit::changed) return lines;
  const std::string& reason = rule.before->because;
  if (reason == rule.after->because) {
    lines.push_back({"    Its stepping stone has other images, packages or variants.", Tone::warning});
  } else {
    lines.push_back({reason.empty() ? "    It had no reason." : "    Its reason was: " + reason});
  }
  return lines;
}

Lines describe_diff(const ReleaseDiff& diff, const Release& after, const ReleaseDiffOptions& options) {
  if (diff.empty()) return {{fmt::format("{} and {} say the same.", options.from, options.to), Tone::good}};
  std::map<std::string, Lines> by_platform;
  for (const TargetDiff& target : diff.targets) append(by_platform[target.latest().platform], describe_target(target));
  for (const Sides<Rule>& rule : diff.rules) append(by_platform[rule.latest().platform], describe_rule(rule));

  Lines lines{{fmt::format("From {} to {}", options.from, options.to), Tone::strong}};
  if (diff.all_or_nothing_differs)
    lines.push_back({fmt::format("  all_or_nothing: {} -> {}", !after.all_or_nothing, after.all_or_nothing)});
  for (const auto& [platform, part] : by_platform) {
    append(lines, {{}, {platform, Tone::strong}});
    append(lines, part);
  }
  const auto count = [&](Edit edit) { return std::ranges::count(diff.targets, edit, &TargetDiff::edit); };
  lines.emplace_back();
  lines.push_back(
      {fmt::format("Components and variants: {} changed, {} added, {} removed, {} the same. Rules that differ: {}.",
                   count(Edit::changed), count(Edit::added), count(Edit::removed), diff.same_targets,
                   diff.rules.size()),
       Tone::strong});
  return lines;
}

}  // namespace

ExitCode run_release_diff(const ReleaseDiffOptions& options, const Console& console) {
  const Profiles profiles = load_site_profiles();
  Problems problems;
  const Release before = load_release(options.from, profiles, NamedFiles::unchecked, problems);
  const Release after = load_release(options.to, profiles, NamedFiles::unchecked, problems);
  throw_if_errors(problems);
  const ReleaseDiff diff = compare_releases(before, after);
  console.wants_json() ? console.result(diff_json(diff, before, after))
                       : console.result(describe_diff(diff, after, options));
  return ExitCode::done;
}

}  // namespace podwave::cli
