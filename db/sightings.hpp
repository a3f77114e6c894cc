#pragma once

#include <utility>
#include <vector>

#include "db/installs.hpp"
#include "db/inventories.hpp"

namespace podwave {
class Fleet;
}

namespace podwave::db {

/// What devices were seen to run, as intervals of time by name and serial.
class Sightings {
 public:
  Sightings(Connection& connection, const Fleet& fleet) : connection_(connection), fleet_(fleet) {}

  /// An observation that is not whole says nothing certain, and is not kept. Another serial or version is also an
  /// event, which says whether podwave brought it about.
  /// A device keeps the domain that it last named until it names another, or shows another serial.
  void record(std::string_view device, const Observation& seen, Instant at);
  std::optional<Observation> latest(std::string_view device);
  /// By device, for all that have one.
  std::vector<std::pair<std::string, std::string>> latest_domains();

 private:
  const std::string& moves_between(std::int64_t before, std::int64_t after);

  Connection& connection_;
  const Fleet& fleet_;
  Inventories inventories_{connection_};
  Installs installs_{connection_};
  /// The words for the change from one inventory to another, as of so many rollbacks. Thousands make the same.
  std::map<std::pair<std::int64_t, std::int64_t>, std::string> moves_;
  std::size_t rollbacks_ = 0;
};

}  // namespace podwave::db
