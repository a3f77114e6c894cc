#pragma once

#include "adapters/emulator/blueprint.hpp"
#include "adapters/emulator/devices/device.hpp"

namespace podwave::emulator {

/// `liteon_rubin` is LiteOn's shelf for Vera Rubin.
enum class ShelfMaker { delta, liteon, liteon_rubin, megmeet };
constexpr auto enum_names(ShelfMaker /*tag*/) {
  return words("delta-shelf", "liteon-shelf", "liteon-rubin-shelf", "megmeet-shelf");
}

enum class ShelfQuirk {
  dead,
  /// As it takes a package, and for good.
  web_server_crashes,
  /// Its controller restarts half-way through an update of the supplies, which goes on.
  restarts_under_supplies,
  /// It takes its first package and drops the connection; or drops both.
  loses_reply,
  loses_upload,
  /// Its manager's version reads so, and it tells no LastResetTime.
  deadbeef,
  left_at_on_reset,
  /// Its first install.
  fails_once,
  no_push,
};
constexpr auto enum_names(ShelfQuirk /*tag*/) {
  return words("dead-shelf", "shelf-web-server-crashes", "shelf-restarts-under-supplies", "shelf-loses-reply",
               "shelf-loses-upload", "deadbeef", "shelf-left-at-on-reset", "shelf-fails-once", "shelf-without-push");
}

/// A shelf's controller and its six supplies, whose items are in this order.
class PowerShelf final : public Device, public WebServer {
 public:
  static constexpr std::size_t supplies = 6;

  struct Task {
    enum class State { running, completed, failed, rejected };

    int id = 0;
    Instant started;
    State state = State::running;
  };
  /// The items from `first` on, up to but not including `last`.
  struct Write {
    std::size_t first = 0;
    std::size_t last = 0;
    Instant started;
    Duration takes{};
  };

  PowerShelf(Pod& pod, const DeviceSpec& spec, ShelfMaker maker);

  Interfaces interfaces() override { return {.bmc = this}; }
  [[nodiscard]] bool is_up() const override { return is_listening(); }
  [[nodiscard]] std::optional<std::string_view> unfinished_work() const override;
  [[nodiscard]] bool is_listening() const override { return now() >= back_at_; }
  std::optional<Reply> answer(const Request& request) override;

 private:
  // In shelf_resources.cpp.
  friend class ShelfResources;
  [[nodiscard]] Reply read(const Request& request) const;
  [[nodiscard]] std::string_view push_path() const;
  [[nodiscard]] std::string manager_path() const;
  static constexpr std::string_view chassis_path = "/redfish/v1/Chassis/powershelf";
  static constexpr std::string_view units_path = "/redfish/v1/Chassis/powershelf/Power/Oem/LiteOn/PowerUnits";

  [[nodiscard]] bool is_liteon() const { return maker_ == ShelfMaker::liteon || maker_ == ShelfMaker::liteon_rubin; }
  [[nodiscard]] bool is_down() const;
  void judge_redundancy(std::string_view what) const;
  Reply command(const Request& request);
  std::optional<Reply> push(const Request& request);
  Reply push_all(const Image* controller, const Image* supply);
  Luck::Install begin_write(std::size_t first, std::size_t last, Duration usual);
  void write_controller(const Image* image);
  void write_supplies(std::size_t first, std::size_t last, const Image* image);
  void end_task(Task::State state);
  /// With `image`, unless that is null.
  void restart(Duration away, const Image* image);

  ShelfMaker maker_;
  Luck luck_;
  Instant back_at_;
  Instant takes_logins_at_;
  Instant started_at_;
  std::vector<Task> tasks_;
  int next_task_ = 0;
  std::optional<Write> write_;
  const Image* pending_ = nullptr;
  const Image* spare_;
  int uploads_ = 0;
  bool applies_on_reset_;
  bool has_hashed_ids_ = false;
  bool is_output_on_ = true;
};

/// `maker` is for the shelves whose specification names none.
void add_power_shelves(Blueprint& blueprint, int per_rack, ShelfMaker maker = ShelfMaker::delta);

/// What sets one maker's shelves apart.
struct ShelfModel {
  std::string_view manufacturer;
  std::string_view model;
  Releases controller;
  Releases supply;
};
const ShelfModel& shelf_model(ShelfMaker maker);

}  // namespace podwave::emulator
