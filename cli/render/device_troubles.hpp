#pragma once

#include "cli/render/layout.hpp"
#include "plans/fleet.hpp"

namespace podwave::cli {

/// What is wrong with devices. Each text names its device's own address, so no two would share a line: where they are
/// too many to list, the addresses are left out.
class DeviceTroubles {
 public:
  void add(const std::string& text, const Device& device);
  [[nodiscard]] bool empty() const { return exact_.empty(); }
  [[nodiscard]] Lines lines(Tone tone) const;

 private:
  NamesByText exact_;
  NamesByText without_addresses_;
};

}  // namespace podwave::cli
