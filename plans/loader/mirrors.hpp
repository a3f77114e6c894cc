#pragma once

#include <map>
#include <span>
#include <string>

#include "plans/fleet.hpp"
#include "plans/loader/value.hpp"

namespace podwave::loader {

/// Empty if the value is missing or wrong.
std::string read_mirror(const Value& value);

/// A site's `mirror`, and its `mirrors` by label.
class Mirrors {
 public:
  Mirrors() = default;
  Mirrors(const Value& of_site, const Value& by_label);

  /// For a pod that names none itself. Reports at `pod` if its labels lead to different ones.
  [[nodiscard]] std::string mirror_for(std::span<const Label> labels, const Value& pod) const;
  void warn_of_unknown_labels(const Fleet& fleet) const;

 private:
  struct Entry {
    std::string url;
    Value written;
  };

  std::string of_site_;
  std::map<Label, Entry> by_label_;
};

}  // namespace podwave::loader
