#pragma once

#include <string_view>

#include "plans/base/enum_names.hpp"

// Every parser of ours, behind one door for libFuzzer and for the property tests.
namespace podwave::test {

enum class Parsers { fleet, table, policy, release, profile, plan, package, topology, values, tools, replies };
constexpr auto enum_names(Parsers /*tag*/) {
  return words("fleet", "table", "policy", "release", "profile", "plan", "package", "topology", "values", "tools",
               "replies");
}

/// A parser may refuse the bytes in its usual way. Whatever is thrown from here is a fault.
void feed(Parsers parsers, std::string_view bytes);

/// What programs on hosts, switches and login nodes print.
void feed_tool_parsers(std::string_view text);
/// What Redfish, NVUE, Kubernetes and Prometheus answer.
void feed_reply_parsers(std::string_view text);

}  // namespace podwave::test
