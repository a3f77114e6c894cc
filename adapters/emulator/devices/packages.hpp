#pragma once

#include "adapters/emulator/devices/tray_part.hpp"
#include "adapters/emulator/world.hpp"

namespace podwave::emulator {

/// A host's Debian packages, as far as the driver goes. Its repository has every version that is asked for.
class Packages final : public HostSoftware {
 public:
  explicit Packages(ComputeTray& tray);

  [[nodiscard]] bool is_installing() const { return !lock_.expired(); }

  [[nodiscard]] bool has_program(std::string_view name) const override;
  shell::Job start(shell::Call& call) override;
  void on_boot() override;
  [[nodiscard]] std::optional<std::string> fragile_work() const override;
  [[nodiscard]] std::optional<std::string_view> unfinished_work() const override;
  [[nodiscard]] bool does_driver_match() const override { return driver_->version == booted_driver_->version; }

  shell::Job apt_get(shell::Call& call);
  int apt_mark(shell::Call& call);
  int dpkg(shell::Call& call);
  int dpkg_query(shell::Call& call);
  int dkms(shell::Call& call) const;

 private:
  struct Installed {
    /// Names and versions are the site's shared texts.
    const Image* name;
    const Image* version;
    bool is_held;
  };
  struct Permissions {
    bool yes;
    bool downgrades;
    bool held_packages;
  };

  Installed* find(std::string_view name);
  Installed package_of(std::string_view argument);
  Result<std::vector<Installed>, std::string> resolve(const shell::Call& call, Permissions permissions);
  int simulate(const shell::Call& call, Permissions permissions);
  shell::Job install(shell::Call& call, std::vector<Installed> changes);

  ComputeTray& tray_;
  Luck luck_;
  std::vector<Installed> installed_;
  /// The driver on disk, which the next boot loads, and the one that was there at the last.
  const Image* driver_;
  const Image* booted_driver_ = driver_;
  std::weak_ptr<void> lock_;
  /// An install began and never ended.
  bool is_unfinished_ = false;
};

/// NVIDIA's driver, from Debian packages.
Fitting nvidia_driver();

}  // namespace podwave::emulator
