#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "cli/app/site.hpp"
#include "cli/commands/commands.hpp"
#include "cli/render/layout.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {
namespace {

namespace json = boost::json;

std::vector<std::string> components_of(const Profile& profile) {
  std::vector<std::string> names;
  names.reserve(profile.components.size());
  for (const Component& component : profile.components) names.push_back(component.name);
  return names;
}

int gpus_of(const Profile& profile) {
  int gpus = 0;
  for (const RoleSpec& role : profile.roles) gpus += role.count * role.gpus.count;
  return gpus;
}

json::object profile_json(const Profile& profile) {
  json::object roles;
  for (const RoleSpec& role : profile.roles) roles[name_of(role.role)] = role.count;
  const auto components = components_of(profile);
  return {{"name", profile.name},
          {"description", profile.description},
          {"gpus", gpus_of(profile)},
          {"roles", std::move(roles)},
          {"components", json::array(components.begin(), components.end())},
          {"evidence", profile.evidence}};
}

Lines describe_steps(const Profile& profile) {
  Table table;
  table.add({"Step", "Usually", "Follows"}, Tone::strong);
  for (const StepSpec& step : profile.steps) {
    std::vector<std::string> takes;
    takes.reserve(step.takes.size());
    for (const Duration duration : step.takes) takes.push_back(format_duration(duration));
    const std::string usually = step.gate == Gate::stress ? "by policy" : step.op.empty() ? "" : join(takes);
    table.add({step.name + (step.live ? " (under jobs)" : ""), usually, join(step.after)});
  }
  return table.lines();
}

}  // namespace

ExitCode run_platforms(const PlatformsOptions& options, const Console& console) {
  Lines lines;
  json::array listed;
  for (const auto& [name, profile] : load_site_profiles()) {
    if (!options.name.empty() && name != options.name) continue;
    listed.push_back(profile_json(*profile));
    if (!lines.empty()) lines.emplace_back();
    Table table;
    table.add({"What", profile->description});
    table.add({"Updates", join(components_of(*profile))});
    table.add({"Evidence", profile->evidence});
    lines.push_back({name, Tone::strong});
    append(lines, table.lines());
    if (options.name.empty()) continue;
    lines.emplace_back();
    append(lines, describe_steps(*profile));
  }
  if (listed.empty())
    throw InputError{fmt::format("there is no platform {}; `podwave platforms` lists them", options.name)};
  console.wants_json() ? console.result(json::object{{"platforms", listed}}) : console.result(lines);
  return ExitCode::done;
}

}  // namespace podwave::cli
