#pragma once

#include <array>
#include <bitset>

#include "adapters/emulator/catalogue.hpp"
#include "adapters/emulator/devices/web.hpp"
#include "adapters/emulator/world.hpp"

namespace podwave::emulator {

class Pod;

/// What every box has: a name, a place, and an image running in each entry of its inventory.
class Device : public WebServer {
 public:
  Device(Pod& pod, const DeviceSpec& spec);
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::string serial() const;
  [[nodiscard]] Pod& pod() const { return pod_; }
  [[nodiscard]] World& world() const;
  [[nodiscard]] Instant now() const { return world().now(); }

  [[nodiscard]] std::span<const Item> items() const { return items_; }
  /// Positions are those of `items`.
  [[nodiscard]] std::optional<std::size_t> position_of(std::string_view id) const;
  [[nodiscard]] const Image& running(std::size_t item) const { return *running_[item]; }
  [[nodiscard]] const std::string& version_of(std::string_view id) const;
  [[nodiscard]] const Image& as_found(std::size_t item) const { return *found_[item]; }
  void activate(std::size_t item, const Image* image);
  /// It runs something other than what it started with: in one component, or in any.
  [[nodiscard]] bool is_updated(Component component) const;
  [[nodiscard]] bool is_updated() const { return updated_.any(); }

  [[nodiscard]] bool has(Defect defect) const { return defects_[static_cast<std::size_t>(defect)]; }
  [[nodiscard]] bool is_replacement() const { return swaps_ > 0; }

  /// When something was last installed or activated.
  [[nodiscard]] std::optional<Instant> changed_at() const { return changed_at_; }
  void note_change() { changed_at_ = now(); }
  void count_flash(Component component) { ++flashes_.at(static_cast<std::size_t>(component)); }
  void record(Effect::Kind kind, std::string_view detail = {}) const { world().record(kind, name_, detail); }
  void count(Violation::Kind kind, std::string detail) const { world().count(kind, name_, std::move(detail)); }

  [[nodiscard]] virtual DeviceTruth truth() const;

 private:
  Pod& pod_;
  std::string name_;
  std::span<const Item> items_;
  std::vector<const Image*> running_;
  std::vector<const Image*> found_;
  /// By position: the entries that tell which release runs, and those of them that have changed.
  std::bitset<64> telling_;
  std::bitset<64> updated_;
  std::bitset<enum_names(Defect{}).size()> defects_;
  int swaps_;
  std::array<int, enum_names(Component{}).size()> flashes_{};
  std::optional<Instant> changed_at_;
};

}  // namespace podwave::emulator
