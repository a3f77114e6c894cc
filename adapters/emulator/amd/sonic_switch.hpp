#pragma once

#include "adapters/emulator/amd/network.hpp"
#include "adapters/emulator/devices/device.hpp"
#include "adapters/emulator/shell/machine.hpp"

namespace podwave::emulator {

/// GRUB's menu. Its choices are positions, so they point elsewhere once the menu changes.
struct BootMenu {
  struct Entry {
    enum class State { whole, unmigrated, cut_short };

    std::string version;
    State state{};

    [[nodiscard]] std::string name() const { return "SONiC-OS-" + version; }
  };

  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const;
  [[nodiscard]] const Entry& next() const;

  std::vector<Entry> entries;
  std::size_t saved = 0;
  std::optional<std::size_t> once;
};

/// A switch tray that runs upstream SONiC, and perhaps an instance of a fabric manager that is our own model.
class SonicSwitch final : public Device, public WebServer, public shell::Software {
 public:
  SonicSwitch(Pod& pod, const DeviceSpec& spec);

  [[nodiscard]] bool is_port_up(std::size_t tray_position, int port) const;

  Interfaces interfaces() override { return {.web = this, .machine = &machine_}; }
  [[nodiscard]] bool is_up() const override { return state_ == State::serving; }
  [[nodiscard]] std::optional<std::string_view> unfinished_work() const override;

  [[nodiscard]] bool is_listening() const override;
  [[nodiscard]] bool has_plain_sessions() const override { return false; }
  std::optional<Reply> answer(const Request& request) override;

  [[nodiscard]] bool has_program(std::string_view name) const override;
  shell::Job start(shell::Call& call) override;
  std::optional<shell::Job> instead_of_shell(shell::Call& call) override;

 private:
  enum class State { serving, stopping, off, starting };

  /// It runs another image than it started with, and has that quirk.
  [[nodiscard]] bool shows(SonicQuirk quirk) const { return has(quirk) && is_updated(Component::switch_os); }
  [[nodiscard]] bool is_configured() const;
  [[nodiscard]] bool hosts_instance() const;
  [[nodiscard]] bool has_healthy_instance() const;
  [[nodiscard]] bool carries_its_plane() const;
  [[nodiscard]] std::vector<const SonicSwitch*> neighbours() const;

  shell::Job reboot(shell::Call& call);
  void judge_restart() const;
  void restart(Duration takes);
  void unless_restarted(Duration delay, std::function<void()> event);

  // In sonic_installer.cpp.
  shell::Job installer(shell::Call& call);
  int choose(shell::Call& call, bool is_for_good);
  int remove(shell::Call& call);
  [[nodiscard]] std::optional<BootMenu::Entry> image_in(const shell::Call& call) const;
  shell::Job install(shell::Call& call);
  void unpack(const shell::Call& call, const BootMenu::Entry& image);

  // In sonic_show.cpp.
  int show(shell::Call& call) const;
  [[nodiscard]] std::string ports_table() const;
  [[nodiscard]] std::string firmware_table() const;

  Luck luck_;
  State state_ = State::serving;
  int restarts_ = 0;
  int installs_ = 0;
  BootMenu::Entry booted_;
  BootMenu menu_;
  /// Alive while an install runs.
  std::weak_ptr<void> installing_;
  /// Last, because its processes use the rest until they are destroyed.
  shell::Machine machine_;
};

/// The inventory entry of the operating system.
constexpr std::string_view sonic_item = "SONiC";
constexpr Duration sonic_install_time = std::chrono::minutes{5};

}  // namespace podwave::emulator
