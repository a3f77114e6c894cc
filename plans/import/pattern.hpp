#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "plans/import/listing.hpp"

namespace podwave::importing {

/// "{name}-bmc.example". `{name:2}` is the second of a field's parts between `-`, `_` and `.`.
class Pattern {
 public:
  /// Adds the fields that are not columns of ours to `other_fields`. Throws InputError if it is badly written.
  Pattern(std::string_view text, std::vector<std::string>& other_fields);

  /// Empty if the row lacks a field or a part. Its `others` go by `other_fields`.
  [[nodiscard]] std::string fill(const Row& row) const;
  [[nodiscard]] bool names(Column column) const;

 private:
  struct Slot {
    std::string text_before;
    std::optional<Column> column;
    std::size_t other = 0;
    /// Counted from 1; 0 for the whole.
    std::size_t part = 0;
  };

  std::vector<Slot> slots_;
  std::string ending_;
};

}  // namespace podwave::importing
