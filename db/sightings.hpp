#pragma once

#include "db/sqlite.hpp"
#include "plans/inventory.hpp"

namespace podwave::db {

/// What devices were seen to run, as intervals of time by name and serial.
class Sightings {
 public:
  explicit Sightings(Connection& connection) : connection_(connection) {}

  /// An observation that is not whole says nothing certain, and is not kept.
  void record(std::string_view device, const Observation& seen, Instant at);
  std::optional<Observation> latest(std::string_view device);

 private:
  Connection& connection_;
};

}  // namespace podwave::db
