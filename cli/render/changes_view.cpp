#include "cli/render/changes_view.hpp"

#include <algorithm>
#include <utility>

#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "cli/render/json_values.hpp"
#include "cli/render/layout.hpp"
#include "plans/base/text.hpp"
#include "plans/variants.hpp"

namespace podwave::cli {
namespace {

namespace json = boost::json;
using Texts = std::vector<std::string>;

/// One change, in whichever leg, and how far it reaches.
struct Reach {
  ChangeId change;
  std::size_t devices = 0;
  Texts pods;
};

/// For each change, the first that differs from it only in when it is made.
std::vector<std::size_t> first_alike(const Plan& plan) {
  std::map<Change, std::size_t> first;
  std::vector<std::size_t> positions;
  positions.reserve(plan.changes.size());
  for (Change change : plan.changes) {
    change.leg = 0;
    change.keeps_up_with_firmware = false;
    positions.push_back(first.emplace(std::move(change), positions.size()).first->second);
  }
  return positions;
}

/// In the release's order, stepping stones first.
std::vector<Reach> reaches_of(const Plan& plan) {
  const auto alike = first_alike(plan);
  std::vector<Reach> reaches(plan.changes.size());
  for (const PlannedPod& pod : plan.pods) {
    for (const PlannedDevice& device : pod.devices) {
      for (const ChangeId change : device.changes) {
        Reach& reach = reaches[alike[change.index()]];
        reach.change = change;
        ++reach.devices;
        if (reach.pods.empty() || reach.pods.back() != pod.name) reach.pods.push_back(pod.name);
      }
    }
  }
  std::erase_if(reaches, [](const Reach& reach) { return reach.devices == 0; });
  std::ranges::stable_sort(reaches, {}, [&](const Reach& reach) {
    const Change& change = plan.changes[reach.change.index()];
    return std::pair{change.target, !change.stone};
  });
  return reaches;
}

void add_change(const Plan& plan, const Reach& reach, Table& table) {
  const Target& target = plan.target_of(reach.change);
  const auto& found = plan.changes[reach.change.index()].found;
  const auto wanted = target.wanted_versions();
  std::string name = "~ " + target.component;
  if (!target.match.empty()) name += fmt::format(" ({})", describe_match(target.match));
  if (target.is_external) name += " (by the site's hook)";
  if (plan.changes[reach.change.index()].stone) name += " (stepping stone)";
  if (!target.included_from.empty()) name += fmt::format(" [{}]", target.included_from);
  // On a line of its own, a long name does not push every other row's versions off the screen.
  constexpr std::size_t longest_name = 40;
  if (name.size() > longest_name) table.add({std::exchange(name, {})});
  const std::string devices = count_of(reach.devices, "device");
  if (found.size() == 1) return table.add({name, devices, fmt::format("{} -> {}", found[0], wanted[0])});

  table.add({name, devices, ""});
  for (std::size_t index = 0; index < found.size(); ++index) {
    const bool stays = std::ranges::any_of(
        target.expect[index].versions, [&](const std::string& version) { return same_version(version, found[index]); });
    if (!stays)
      table.add({"    " + target.expect[index].pattern, "", fmt::format("{} -> {}", found[index], wanted[index])});
  }
}

/// What each leg installs, and the pods that go so. It leaves out those with one leg.
std::map<std::vector<Texts>, Texts> ways_of(const Plan& plan) {
  std::map<std::vector<Texts>, Texts> ways;
  if (!plan.rules) return ways;
  for (const PlannedPod& pod : plan.pods) {
    std::map<std::size_t, std::set<std::string>> legs;
    for (const PlannedDevice& device : pod.devices) {
      for (const ChangeId id : device.changes) {
        const Change& change = plan.changes[id.index()];
        const Target& target = plan.target_of(id);
        legs[change.leg].insert(change.stone ? fmt::format("{} of {}", target.component, target.release)
                                             : target.component);
      }
    }
    if (legs.size() < 2) continue;
    std::vector<Texts> way;
    way.reserve(legs.size());
    for (const auto& [number, items] : legs) way.emplace_back(items.begin(), items.end());
    ways[way].push_back(pod.name);
  }
  return ways;
}

std::string why_no_way_back(const Change& change) {
  return change.dead_end.empty() ? "no previous release has " + join(change.found) : change.dead_end;
}

}  // namespace

Lines describe_changes(const Plan& plan) {
  const auto reaches = reaches_of(plan);
  Lines lines;
  for (const auto& [platform, profile] : plan.profiles) {
    const auto pods = static_cast<std::size_t>(std::ranges::count(plan.pods, platform, &PlannedPod::platform));
    Table table;
    for (const Reach& reach : reaches) {
      if (plan.target_of(reach.change).platform == platform) add_change(plan, reach, table);
    }
    if (table.lines().empty()) continue;
    append(lines, {{}, {fmt::format("On {} of {}:", count_of(pods, "pod"), platform), Tone::strong}});
    append(lines, table.lines());
  }
  return lines;
}

Lines describe_legs(const Plan& plan) {
  Lines ways;
  for (const auto& [way, pods] : ways_of(plan)) {
    Texts legs;
    for (const Texts& items : way) legs.push_back(fmt::format("{}. {}", legs.size() + 1, join(items)));
    ways.push_back({fmt::format("  {}: {}", brief_names(pods), join(legs, "; "))});
  }
  if (ways.empty()) return {};
  Lines lines{
      {}, {"By the release's rules, these go in legs. Each is activated and read back before the next:", Tone::strong}};
  append(lines, shortened(std::move(ways)));
  return lines;
}

Lines describe_way_back(const Plan& plan) {
  Lines lacking;
  Texts releases;
  for (const Reach& reach : reaches_of(plan)) {
    if (const Target* old = plan.way_back_of(reach.change)) {
      if (std::ranges::count(releases, old->release) == 0) releases.push_back(old->release);
      continue;
    }
    lacking.push_back({fmt::format("  ! {} on {}: {}", plan.target_of(reach.change).component, brief_names(reach.pods),
                                   why_no_way_back(plan.changes[reach.change.index()])),
                       Tone::warning});
  }
  if (lacking.empty())
    return {{}, {fmt::format("Every change has a way back, with the images of release {}.", join(releases))}};
  Lines lines{{}, {"No way back. If one of these pods fails, it is quarantined, not rolled back:", Tone::warning}};
  append(lines, shortened(lacking));
  lines.push_back(
      {"  `apply` wants --accept-no-way-back " + join(components_without_way_back(plan), " --accept-no-way-back "),
       Tone::warning});
  return lines;
}

json::array changes_json(const Plan& plan) {
  json::array changes;
  for (const Reach& reach : reaches_of(plan)) {
    const Change& change = plan.changes[reach.change.index()];
    const Target& target = plan.target_of(reach.change);
    const Target* way_back = plan.way_back_of(reach.change);
    changes.push_back(
        json::object{{"platform", target.platform},
                     {"component", target.component},
                     {"variant", traits_json(target.match)},
                     {"included_from", or_null(target.included_from)},
                     {"from", texts_json(change.found)},
                     {"to", texts_json(target.wanted_versions())},
                     {"stepping_stone", change.stone.has_value()},
                     {"devices", reach.devices},
                     {"pods", reach.pods.size()},
                     {"way_back", way_back != nullptr ? json::value(way_back->release) : json::value()},
                     {"why_no_way_back",
                      way_back == nullptr && plan.is_update() ? json::value(why_no_way_back(change)) : json::value()}});
  }
  return changes;
}

json::array legs_json(const Plan& plan) {
  json::array ways;
  for (const auto& [way, pods] : ways_of(plan)) {
    json::array legs;
    for (const Texts& items : way) legs.emplace_back(texts_json(items));
    ways.push_back(json::object{{"pods", texts_json(pods)}, {"legs", std::move(legs)}});
  }
  return ways;
}

Texts components_without_way_back(const Plan& plan) {
  std::set<std::string> components;
  for (const Reach& reach : plan.is_update() ? reaches_of(plan) : std::vector<Reach>{}) {
    if (plan.way_back_of(reach.change) == nullptr) components.insert(plan.target_of(reach.change).component);
  }
  return {components.begin(), components.end()};
}

}  // namespace podwave::cli
