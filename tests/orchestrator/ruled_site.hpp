#pragma once

#include <algorithm>

#include "plans/rules.hpp"
#include "tests/orchestrator/scenario.hpp"

namespace podwave::test {

/// A sample site whose release has rules. Besides "1" and "2" it knows version "0" of everything.
struct RuledSite : SampleSite {
  explicit RuledSite(std::size_t pods = 1, std::string_view more_policy = {}, std::string_view platform = small_profile)
      : SampleSite{platform, pods, std::string{tolerant}.append(more_policy)} {
    for (const Target& target : release.targets) release.previous.push_back(at(target.component, "0"));
  }

  [[nodiscard]] Target at(std::string_view component, const std::string& version) const {
    Target target = *std::ranges::find(release.targets, component, &Target::component);
    target.release = "v" + version;
    target.expect.front().versions = {version};
    if (!target.packages.empty()) target.packages = {"driver=" + version};
    return target;
  }

  [[nodiscard]] VersionTest runs(const std::string& component, Texts versions) const {
    return {component, profiles.at(fleet.pods().front().platform)->component(component)->inventory_id,
            std::move(versions)};
  }

  void add(decltype(Rule::kind) kind) {
    Rules rules = release.rules ? *release.rules : Rules{};
    rules.all.push_back({fleet.pods().front().platform, std::move(kind), "it was tried", "rules.yaml:7"});
    release.rules = std::make_shared<const Rules>(std::move(rules));
  }

  void add_stone(const std::string& component, Texts from, const std::string& via) {
    add(SteppingStone{runs(component, std::move(from)), {at(component, via)}});
  }

  /// `component` at `version` needs `other` at one of `versions`.
  void add_need(const std::string& component, const std::string& version, const std::string& other, Texts versions) {
    add(Compatibility{{runs(component, {version})}, {runs(other, std::move(versions))}});
  }
};

}  // namespace podwave::test
