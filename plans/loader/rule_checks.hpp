#pragma once

#include "plans/loader/rule_list.hpp"

// What can be wrong with a rule only beside other files, or other rules.
namespace podwave::loader {

/// Gives a stepping stone its targets from among `offered`, those of its `via`. Reports if they are no stone.
void lay_stone(WrittenRule& written, std::span<const Target> offered);

/// Reports each `first` and `then` that closes a circle.
void check_order(std::span<const WrittenRule> rules);

}  // namespace podwave::loader
