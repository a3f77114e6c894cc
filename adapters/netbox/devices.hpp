#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "adapters/access/json.hpp"
#include "plans/import/mapping.hpp"

namespace podwave::adapters::netbox {

/// Makes rows of NetBox's devices. A field is a path into a device's JSON, such as `custom_fields.nvlink_domain`.
class DeviceReader {
 public:
  DeviceReader(std::string source, const importing::Mapping& mapping);

  void add(const Json& device);
  /// Throws InputError if the site has named a field that no device has.
  importing::Listing finish();

 private:
  std::string read(const Json& device, const std::string& path);

  const importing::Mapping& mapping_;
  importing::Listing listing_;
  /// By our column, the fields to try in turn.
  std::map<std::string, std::vector<std::string>> fields_;
  /// Those of the site's naming that have not been seen yet.
  std::set<std::string> unseen_;
  /// By NetBox's id, since two sites may each have a rack of one name.
  std::map<long, std::size_t> racks_;
};

}  // namespace podwave::adapters::netbox
