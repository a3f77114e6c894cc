#pragma once

#include <functional>

#include "db/audit/catalogue.hpp"

// What devices have run, as far as readings tell.
namespace podwave::db {

/// How well it is known what ran at some moment.
enum class Certainty {
  /// It was read before and after, and podwave took nothing back in between.
  confirmed,
  /// It was not read again before it changed, or has not been since.
  last_seen,
  /// It was replaced at some time between two readings, and the moment lies between them.
  changing,
};
constexpr auto enum_names(Certainty /*tag*/) {
  return words("confirmed", "last-seen", "changing");
}

/// A time in which one piece of hardware ran one version of one inventory entry. It holds only for the call.
struct Run {
  const Catalogue::Entry& entry;
  const Sighting& first;
  const Sighting& last;
  /// The reading that found it gone. Null if none has.
  const Sighting* next;

  [[nodiscard]] Certainty certainty_at(Instant at) const;
};

/// By device, oldest first: those that reach into the filter's period.
void for_each_run(History& history, const Filter& filter, Catalogue& catalogue,
                  const std::function<void(const Run&)>& take);

/// A whole device at some moment.
struct Stand {
  /// The reading with which its versions began, and the last that found them.
  const Sighting& first;
  const Sighting& last;
  Certainty certainty;
  const Sighting* next;
};

/// By device, at the filter's `until`. Returns how many of the devices were first read only later.
std::size_t for_each_stand(History& history, const Filter& filter, Catalogue& catalogue,
                           const std::function<void(const Stand&)>& take);

struct DeviceChange {
  Sighting before;
  Sighting after;
};

/// In the order in which they were seen: those that may have happened in the filter's period.
std::vector<DeviceChange> find_changes(History& history, const Filter& filter, Catalogue& catalogue);

}  // namespace podwave::db
