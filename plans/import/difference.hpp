#pragma once

#include <string>
#include <vector>

#include "plans/import/listing.hpp"

namespace podwave::importing {

/// Between two fleets, which must outlive it.
struct Difference {
  struct Change {
    /// Of a device, or of a pod.
    std::string name;
    std::string field;
    /// Empty for none.
    std::string from;
    std::string to;
  };

  /// Of the later fleet.
  std::vector<const Pod*> added_pods;
  std::vector<const Device*> added;
  /// Of the earlier one.
  std::vector<const Pod*> removed_pods;
  std::vector<const Device*> removed;
  /// Their field is the pod.
  std::vector<Change> moved;
  std::vector<Change> changed;
  std::vector<Change> changed_pods;

  [[nodiscard]] bool empty() const;
};

Difference difference_between(const Fleet& before, const Fleet& after);

/// What the column would hold for the device if nothing went without saying.
std::string value_of(Column column, const Device& device, const Fleet& fleet);

}  // namespace podwave::importing
