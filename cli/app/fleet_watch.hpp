#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>

#include "cli/render/console.hpp"

namespace podwave::cli {

class Site;

/// For a process that outlives edits of fleet.yaml and its tables. Make it before loading the site, so that no edit
/// is missed.
class FleetWatch {
 public:
  FleetWatch();

  /// Adds the tables that the site was loaded from.
  void follow(const Site& site);
  /// Once for each edit.
  bool has_changed();
  /// After an edit, the site that `load` gives. If that throws InputError, it warns and gives null.
  std::unique_ptr<Site> reload(const std::function<std::unique_ptr<Site>()>& load, const Console& console);

 private:
  std::map<std::filesystem::path, std::filesystem::file_time_type> written_;
};

}  // namespace podwave::cli
