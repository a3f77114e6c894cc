#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "plans/base/enum_names.hpp"

namespace podwave::emulator {

/// What sets one device apart from its model: a quirk, a BMC's dialect, a shelf's maker. Each family of devices has
/// enums of its own for them, with `enum_names` that no other family uses.
class Oddities {
 public:
  template <class... Enums>
  static Oddities of(Enums... oddities) {
    Oddities all;
    (all.add(oddities), ...);
    return all;
  }

  template <class Enum>
  void add(Enum oddity) {
    names_.emplace_back(name_of(oddity));
  }
  template <class Enum>
  [[nodiscard]] bool has(Enum oddity) const {
    return std::ranges::find(names_, name_of(oddity)) != names_.end();
  }
  /// Of values that exclude one another, the last that was added.
  template <class Enum>
  [[nodiscard]] std::optional<Enum> choice() const {
    std::optional<Enum> last;
    for (const std::string& name : names_) {
      if (const auto value = parse_enum<Enum>(name)) last = value;
    }
    return last;
  }

  auto operator<=>(const Oddities&) const = default;

 private:
  std::vector<std::string> names_;
};

}  // namespace podwave::emulator
