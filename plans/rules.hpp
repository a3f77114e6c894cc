#pragma once

#include <string>
#include <variant>
#include <vector>

#include "plans/profile.hpp"
#include "plans/release.hpp"

namespace podwave {

/// A component runs one of these versions.
struct VersionTest {
  std::string component;
  /// A pattern of inventory ids: the component's own, unless the rule wrote COMPONENT:ENTRY.
  std::string entry;
  /// Never empty. Each may hold `*`.
  std::vector<std::string> versions;

  bool operator==(const VersionTest&) const = default;
};

/// Wherever all of `when` hold, all of `needs` must. Tests of one role are of one device. Neither is empty.
struct Compatibility {
  std::vector<VersionTest> when;
  std::vector<VersionTest> needs;
};

/// If a pod gets both components, `first` runs its new version before `then` is begun.
struct Precedence {
  std::string first;
  std::string then;
};

/// No device leaves the versions of `from`, or returns to them, except through `via`.
struct SteppingStone {
  VersionTest from;
  /// The component's target in the release that the rule names, or its variants. Never empty.
  std::vector<Target> via;
};

/// A device that gets one of the versions of `to` cannot go back.
struct OneWay {
  VersionTest to;
  /// If not empty, it is only to these versions that it cannot.
  std::vector<std::string> from;
};

struct Rule {
  std::string platform;
  std::variant<Compatibility, Precedence, SteppingStone, OneWay> kind;
  /// The author's own words. May be empty.
  std::string because;
  /// "FILE:LINE".
  std::string place;
};

struct Rules {
  std::vector<Rule> all;
};

/// For a compatibility rule, those of `when` come first.
std::vector<const VersionTest*> tests_of(const Rule& rule);

/// What the rule asks, in words: "compute.bmc goes before compute.hmc".
std::string statement_of(const Rule& rule);
/// The same, with where it is written and why.
std::string describe(const Rule& rule);
/// Those of either that are for these platforms, each once. Null if there are none, as either may be.
std::shared_ptr<const Rules> rules_for(const Profiles& profiles, const Rules* some, const Rules* more = nullptr);

}  // namespace podwave
