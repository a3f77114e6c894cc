#pragma once

#include "plans/base/time.hpp"

namespace cctz {
class time_zone;
}

namespace podwave::cli {

/// Times as a person types and reads them, in one time zone.
class Times {
 public:
  /// An empty name is UTC. Throws InputError for one that the system does not know.
  Times(const std::string& zone, Instant now);

  /// "7d" for so long ago, "now", a date, or a date and a time with or without an offset. A date stands for the whole
  /// day and a time for its whole second, so these two differ. They throw InputError, naming the flag.
  [[nodiscard]] Instant start_of(std::string_view flag, const std::string& text) const;
  [[nodiscard]] Instant end_of(std::string_view flag, const std::string& text) const;

  [[nodiscard]] std::string to_the_second(Instant instant) const;
  [[nodiscard]] std::string to_the_millisecond(Instant instant) const;

 private:
  [[nodiscard]] std::pair<Instant, Instant> read(std::string_view flag, const std::string& text) const;

  /// Null for UTC.
  const cctz::time_zone* zone_ = nullptr;
  Instant now_;
};

}  // namespace podwave::cli
