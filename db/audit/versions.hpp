#pragma once

#include <functional>

#include "db/audit/catalogue.hpp"

// What devices have run, as far as readings and podwave's own installs tell.
namespace podwave::db {

/// How well it is known what ran at some moment.
enum class Certainty {
  /// It was read before and after, and podwave took nothing back in between.
  confirmed,
  /// It was read before, and nothing since confirms it or puts it in doubt.
  last_seen,
  /// It may have changed by then: it had by the next reading, or podwave had begun to install another.
  changing,
};
constexpr auto enum_names(Certainty /*tag*/) {
  return words("confirmed", "last-seen", "changing");
}

/// A time in which one piece of hardware ran one version of one inventory entry. It holds only for the call.
struct Run {
  const Catalogue::Entry& entry;
  Cause cause;
  const Sighting& first;
  const Sighting& last;
  /// The reading that found it gone. Null if none has.
  const Sighting* next = nullptr;
  /// It may have ended at any time after this.
  std::optional<Instant> in_doubt_after;

  /// If not, it may have run at some time after `cause.after`, and both sightings are the reading before that.
  [[nodiscard]] bool was_read() const { return cause.origin != Origin::unread; }
  [[nodiscard]] Certainty certainty_at(Instant at) const;
};

/// By device: those that reach into the filter's period. Returns how many of the devices were first read only later.
std::size_t for_each_run(History& history, const Filter& filter, Catalogue& catalogue,
                         const std::function<void(const Run&)>& take);

/// A whole device at some moment.
struct Stand {
  /// The reading with which its versions began, and the last that found them.
  const Sighting& first;
  const Sighting& last;
  Certainty certainty;
  const Sighting* next;
};

/// By device, at the filter's `until`. It returns the same.
std::size_t for_each_stand(History& history, const Filter& filter, Catalogue& catalogue,
                           const std::function<void(const Stand&)>& take);

/// What happened to one device between two readings, for one cause.
struct DeviceChange {
  Cause cause;
  Sighting before;
  /// Empty if it has not been read since.
  std::optional<Sighting> after;
  /// A swap's include its "serial". For what no reading has shown, `from` is empty. Never empty.
  std::vector<Catalogue::Move> moves;

  [[nodiscard]] const Sighting& latest() const { return after ? *after : before; }
};

/// In the order in which they were seen: those that may have happened in the filter's period.
std::vector<DeviceChange> find_changes(History& history, const Filter& filter, Catalogue& catalogue);

}  // namespace podwave::db
