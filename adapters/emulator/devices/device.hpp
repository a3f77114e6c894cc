#pragma once

#include <array>

#include "adapters/emulator/catalogue.hpp"
#include "adapters/emulator/devices/web/web.hpp"
#include "adapters/emulator/world.hpp"

namespace podwave::emulator {

class Pod;
namespace shell {
class Machine;
}

/// For how long every device has been up when the site starts.
constexpr Duration age_at_start = std::chrono::days(1);

// Why a device is not fit to serve.
constexpr std::string_view being_down = "is down";
constexpr std::string_view being_written = "is being written";
constexpr std::string_view awaiting_activation = "has something installed that is not active";

/// What every box has: a name, a place, and an image running in each entry of its inventory.
class Device {
 public:
  /// What answers at its addresses. Any may be null.
  struct Interfaces {
    WebServer* bmc = nullptr;
    /// These two are at `os`.
    WebServer* web = nullptr;
    shell::Machine* machine = nullptr;
  };

  Device(Pod& pod, const DeviceSpec& spec);
  virtual ~Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  [[nodiscard]] const DeviceSpec& spec() const { return spec_; }
  [[nodiscard]] const std::string& name() const { return spec_.name; }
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
  [[nodiscard]] bool is_updated(Component component) const { return (updated_components_ & bit_of(component)) != 0; }
  [[nodiscard]] bool is_updated() const { return updated_components_ != 0; }

  [[nodiscard]] bool has(Defect defect) const { return std::ranges::count(spec_.defects, defect) > 0; }
  template <class Oddity>
  [[nodiscard]] bool has(Oddity oddity) const {
    return spec_.oddities.has(oddity);
  }
  [[nodiscard]] bool is_replacement() const { return spec_.swaps > 0; }

  /// When something that needs validation was last installed or activated.
  [[nodiscard]] std::optional<Instant> changed_at() const { return changed_at_; }
  void note_change() { changed_at_ = now(); }
  void count_flash(Component component) { ++flashes_.at(static_cast<std::size_t>(component)); }
  Outages& outages() { return spec_.outages; }
  void record_restart(std::string_view detail = {});
  void record(Effect::Kind kind, std::string_view detail = {}) const { world().record(kind, name(), detail); }
  void count(Violation::Kind kind, std::string detail) const { world().count(kind, name(), std::move(detail)); }

  virtual Interfaces interfaces() = 0;
  [[nodiscard]] virtual bool is_up() const = 0;
  /// Why it is not fit to serve, such as `being_down`.
  [[nodiscard]] virtual std::optional<std::string_view> unfinished_work() const = 0;
  [[nodiscard]] virtual DeviceTruth truth() const;

 private:
  static unsigned bit_of(Component component) { return 1U << static_cast<unsigned>(component); }

  Pod& pod_;
  DeviceSpec spec_;
  std::span<const Item> items_;
  std::vector<const Image*> running_;
  std::vector<const Image*> found_;
  /// By position: the entries that tell which release runs, and those of them that have changed.
  std::vector<bool> telling_;
  std::vector<bool> updated_;
  unsigned updated_components_ = 0;
  std::array<int, enum_names(Component{}).size()> flashes_{};
  std::optional<Instant> changed_at_;
};

}  // namespace podwave::emulator
