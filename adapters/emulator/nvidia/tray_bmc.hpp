#pragma once

#include "adapters/emulator/devices/compute_tray.hpp"
#include "adapters/emulator/nvidia/controller.hpp"

namespace podwave::emulator {

/// The BMC of an NVL compute tray, and the HMC that it relays to.
class NvidiaBmc final : public Bmc {
 public:
  explicit NvidiaBmc(ComputeTray& tray);
  static NvidiaBmc& of(const ComputeTray& tray) { return static_cast<NvidiaBmc&>(tray.bmc()); }

  Controller& bmc() { return bmc_; }
  Controller& hmc() { return hmc_; }
  /// The one that a Redfish id belongs to.
  Controller& controller_of(std::string_view id) { return id.starts_with(hmc_.prefix()) ? hmc_ : bmc_; }
  void reset(Controller& controller);
  bool strikes_once(TrayQuirk quirk) { return once_.strikes(tray_.spec().oddities, quirk); }
  /// Whether the request to change the power that has just come is to have no effect.
  bool is_deaf() { return tray_.has(TrayQuirk::deaf) || strikes_once(TrayQuirk::deaf_once); }

  [[nodiscard]] bool is_listening() const override { return bmc_.is_up(); }
  std::optional<Reply> answer(const Request& request) override;
  /// The HMC sequences the processors' power.
  [[nodiscard]] bool can_power_host() const override { return hmc_.is_up(); }
  void on_power_cycle() override;
  [[nodiscard]] std::optional<std::string> fragile_work() const override;
  [[nodiscard]] std::optional<std::string_view> unfinished_work() const override;

 private:
  void judge_power_cut(const Controller& controller, std::string_view what) const;

  ComputeTray& tray_;
  Luck luck_;
  Luck request_luck_;
  Controller bmc_;
  Controller hmc_;
  Once<TrayQuirk> once_;
};

/// The tray's Redfish service: GET, and POST to its actions and its push URI.
Reply read_tray(ComputeTray& tray, const Request& request);
Reply command_tray(ComputeTray& tray, const Request& request);
Reply push_update(ComputeTray& tray, const Request& request);
/// The parts of it that tell of hazards. Empty if the path is none of theirs.
std::optional<std::vector<std::string>> sensor_members(const ComputeTray& tray, std::string_view path);
std::optional<std::string> sensor_resource(const ComputeTray& tray, std::string_view path);
std::string task_resource(const ComputeTray& tray, const Controller& controller, const UpdateTask& task);
std::string task_path(const Controller& controller, const UpdateTask& task);

constexpr std::string_view push_path = "/redfish/v1/UpdateService/update-multipart";
constexpr std::uint64_t largest_image = 209715200;

}  // namespace podwave::emulator
