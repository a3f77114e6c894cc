#pragma once

#include <filesystem>
#include <string>

namespace podwave {

/// What a fleet file says of how a site's processes work together.
struct Coordination {
  /// A PostgreSQL URL. Empty for the SQLite file in the site's folder.
  std::string database;
  /// The key of the label by which pods are shared out among workers. Empty if the controller reaches all devices.
  std::string workers_by;
};

/// Without building the fleet, and at once if the file has neither key or is not there. Throws InputError.
Coordination read_coordination(const std::filesystem::path& fleet_file);

namespace loader {
class Value;
Coordination read_coordination(const Value& database, const Value& workers_by);
}  // namespace loader

}  // namespace podwave
