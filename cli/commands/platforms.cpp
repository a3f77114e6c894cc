#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "cli/app/site.hpp"
#include "cli/commands/commands.hpp"
#include "cli/render/json_values.hpp"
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
  json::array components;
  for (const Component& component : profile.components) {
    components.push_back(json::object{{"name", component.name},
                                      {"inventory", component.inventory_id},
                                      {"source", name_of(component.source)},
                                      {"disrupts", name_of(component.disrupts)},
                                      {"may_go_under_jobs", component.may_go_under_jobs}});
  }
  json::array steps;
  for (const StepSpec& step : profile.steps)
    steps.push_back(json::object{
        {"name", step.name}, {"op", step.op}, {"each", texts_json(step.each)}, {"after", texts_json(step.after)}});
  return {{"name", profile.name},
          {"aliases", texts_json(profile.aliases)},
          {"description", profile.description},
          {"gpus", gpus_of(profile)},
          {"roles", std::move(roles)},
          {"components", std::move(components)},
          {"steps", std::move(steps)},
          {"evidence", profile.evidence}};
}

Lines describe_components(const Profile& profile) {
  constexpr auto drains = words("nothing", "its tray", "the pod");
  Table table;
  table.add({"Component", "Inventory entry", "From", "Drains"}, Tone::strong);
  for (const Component& component : profile.components) {
    table.add({component.name, component.inventory_id, std::string{name_of(component.source)},
               fmt::format("{}{}", drains.at(static_cast<std::size_t>(component.disrupts)),
                           component.may_go_under_jobs ? ", unless the policy opts in" : "")});
  }
  return table.lines();
}

Lines describe_steps(const Profile& profile) {
  Table table;
  table.add({"Step", "Operation", "Usually", "Follows"}, Tone::strong);
  for (const StepSpec& step : profile.steps) {
    std::vector<std::string> takes;
    takes.reserve(step.takes.size());
    for (const Duration duration : step.takes) takes.push_back(format_duration(duration));
    const std::string usually = step.gate == Gate::stress ? "by policy" : step.op.empty() ? "" : join(takes);
    table.add({step.name + (step.live ? " (under jobs)" : ""), step.op, usually, join(step.after)});
  }
  return table.lines();
}

Lines describe(const Profile& profile, bool in_full) {
  Table table;
  table.add({"What", profile.description});
  if (!in_full) table.add({"Updates", join(components_of(profile))});
  table.add({"Evidence", profile.evidence});
  Lines lines{
      {profile.aliases.empty() ? profile.name : fmt::format("{} (also {})", profile.name, join(profile.aliases)),
       Tone::strong}};
  append(lines, table.lines());
  if (in_full) {
    for (const Lines& part : {describe_components(profile), describe_steps(profile)}) {
      lines.emplace_back();
      append(lines, part);
    }
  }
  lines.emplace_back();
  return lines;
}

}  // namespace

ExitCode run_platforms(const PlatformsOptions& options, const Console& console) {
  const Profiles profiles = load_site_profiles();
  const Profile* named = options.name.empty() ? nullptr : &profile_named(profiles, options.name);
  Lines lines;
  json::array listed;
  for (const auto& [name, profile] : profiles) {
    if (named != nullptr && profile.get() != named) continue;
    listed.push_back(profile_json(*profile));
    append(lines, describe(*profile, named != nullptr));
  }
  lines.push_back({"None of the built-in platforms has run on a real rack.", Tone::warning});
  if (named == nullptr)
    lines.push_back({"`podwave platforms NAME` gives one's components and the order of its steps."});
  console.wants_json() ? console.result(json::object{{"platforms", listed}}) : console.result(lines);
  return ExitCode::done;
}

}  // namespace podwave::cli
