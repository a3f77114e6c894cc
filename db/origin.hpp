#pragma once

#include "plans/base/enum_names.hpp"
#include "plans/base/ids.hpp"
#include "plans/base/time.hpp"

namespace podwave::db {

/// How a device, or one of its versions, came to be as it was.
enum class Origin {
  /// It had never been read.
  found,
  rollout,
  /// podwave took back what it had installed.
  rollback,
  outside,
  /// It shows another serial.
  swap,
  /// It runs what it ran. Something else has changed, such as what is staged.
  unchanged,
  // The rest are of single entries, and are never stored.
  /// It changed while podwave installed other components: with one of their images, or by someone's hand.
  alongside,
  /// podwave began to install it, and no reading has shown it.
  unread,
};
constexpr auto enum_names(Origin /*tag*/) {
  return words("found", "rollout", "rollback", "outside", "swap", "unchanged", "alongside", "unread");
}

struct Cause {
  Origin origin{};
  std::optional<RolloutId> rollout;
  /// Until then it was as it had been.
  std::optional<Instant> after;
};

}  // namespace podwave::db
