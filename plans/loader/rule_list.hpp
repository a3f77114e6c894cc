#pragma once

#include "plans/loader/value.hpp"
#include "plans/rules.hpp"

namespace podwave::loader {

struct WrittenRule {
  /// A stepping stone's targets are still missing: they are in the file that `via` names.
  Rule rule;
  Value item;
  Value via;
};

/// A file's `rules`, without those that have a mistake.
std::vector<WrittenRule> read_rules(const Value& map, const Profiles& profiles);

}  // namespace podwave::loader
