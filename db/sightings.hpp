#pragma once

#include <utility>
#include <vector>

#include "db/inventories.hpp"

namespace podwave::db {

/// What devices were seen to run, as intervals of time by name and serial.
class Sightings {
 public:
  explicit Sightings(Connection& connection) : connection_(connection) {}

  /// An observation that is not whole says nothing certain, and is not kept.
  /// A device keeps the domain that it last named until it names another, or shows another serial.
  void record(std::string_view device, const Observation& seen, Instant at);
  std::optional<Observation> latest(std::string_view device);
  /// By device, for all that have one.
  std::vector<std::pair<std::string, std::string>> latest_domains();

 private:
  Connection& connection_;
  Inventories inventories_{connection_};
};

}  // namespace podwave::db
