#pragma once

#include "adapters/emulator/devices/device.hpp"
#include "adapters/emulator/nvidia/quirks.hpp"
#include "adapters/emulator/nvidia/switch_bmc.hpp"
#include "adapters/emulator/shell/machine.hpp"

namespace podwave::emulator {

/// An NVLink switch tray as NVOS shows it.
class SwitchTray final : public Device, public WebServer, public shell::Software {
 public:
  /// One of NVUE's actions. Its number is its position, counted from 1.
  struct Action {
    enum class State { running, action_success, action_error };

    State state{};
    std::string status;
  };

  SwitchTray(Pod& pod, const DeviceSpec& spec);

  /// Where the component's images are delivered.
  static std::string folder_of(Component component);

  shell::Machine& machine() { return machine_; }
  [[nodiscard]] const std::vector<Action>& actions() const { return actions_; }
  [[nodiscard]] Instant up_since() const { return up_at_; }
  [[nodiscard]] bool runs_fabric_controller() const;
  /// NVOS has two partitions, numbered from 1.
  [[nodiscard]] int current_partition() const { return current_partition_; }
  [[nodiscard]] int next_partition() const;
  [[nodiscard]] const std::string& version_in(int partition) const;
  [[nodiscard]] std::optional<std::string_view> unfinished_work() const override;

  /// These return the action's number. An install that cannot work is an action that ends in an error.
  std::size_t install(Component component, const std::string& file_name, bool then_restart);
  /// Takes in a package for all of the tray's firmware.
  std::size_t fetch(const std::string& path);
  /// Into the component's folder, under the name that ends the URL.
  std::size_t download(Component component, const std::string& url);
  std::size_t restart();
  void save_settings() { are_settings_saved_ = true; }
  [[nodiscard]] bool are_settings_saved() const { return are_settings_saved_; }
  [[nodiscard]] bool has_failed_to_start() const { return restarts_ > 0 && has(NvosQuirk::failed_start); }
  [[nodiscard]] bool takes_one_package() const { return items().front().component == Component::switch_firmware; }

  Interfaces interfaces() override { return {.bmc = &bmc_, .web = this, .machine = &machine_}; }
  [[nodiscard]] bool is_up() const override { return is_listening(); }
  [[nodiscard]] bool is_listening() const override { return machine_.is_on(); }
  std::optional<Reply> answer(const Request& request) override;
  std::optional<shell::Job> instead_of_shell(shell::Call& call) override;

 private:
  /// By inventory position.
  using Images = std::map<std::size_t, const Image*>;

  [[nodiscard]] Images images_in(Component component, const std::string& file_name, const shell::File& file) const;
  /// Nothing if there is no such file.
  std::optional<Images> delivered(Component component, const std::string& file_name);
  std::size_t add_action(Action::State state, std::string status);

  Luck luck_;
  Instant up_at_;
  int restarts_ = 0;
  bool is_installing_ = false;
  Images pending_;
  int current_partition_ = 1;
  const Image* other_partition_;
  std::vector<Action> actions_;
  /// By file name.
  std::map<std::string, Images> fetched_;
  bool are_settings_saved_;
  bool is_in_cluster_ = true;
  SwitchBmc bmc_;
  shell::Machine machine_;
};
constexpr auto enum_names(SwitchTray::Action::State /*tag*/) {
  return words("running", "action_success", "action_error");
}

}  // namespace podwave::emulator
