#pragma once

#include <string_view>

/// The operations that every visit uses, whatever its profile.
namespace podwave::operations {

/// Runs the role's probes. Always succeeds, with an Observation that says how far it got.
constexpr std::string_view inventory = "device.inventory";
/// Keeps new jobs off the members, and does not wait for the running ones.
constexpr std::string_view drain = "scheduler.drain";
/// Waits until no member has a job. Only reads, unless the action says to evict.
constexpr std::string_view await_empty = "scheduler.await_empty";
/// Lifts podwave's own drains from the members, or from the action's one device.
constexpr std::string_view resume = "scheduler.resume";

/// Runs the site's hook that the step's `hook` setting names, for the members or for the action's one device.
constexpr std::string_view hook = "site.hook";

}  // namespace podwave::operations
