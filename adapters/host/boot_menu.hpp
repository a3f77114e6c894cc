#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace podwave::adapters::host {

/// Which kernel a host will start next, and how to make it start another.
class BootMenu {
 public:
  /// What the host showed of each; empty where it has none.
  struct Sources {
    /// `grubby --default-kernel`.
    std::string_view grubby;
    /// GRUB's grub.cfg and grubenv.
    std::string_view configuration;
    std::string_view environment;
    /// The names in /boot.
    std::string_view files;
    std::string_view running;
  };

  BootMenu() = default;
  explicit BootMenu(const Sources& sources);

  /// As `uname -r` will print it. Empty if GRUB's entry starts no kernel that can be named.
  [[nodiscard]] const std::string& next_kernel() const { return next_kernel_; }
  /// A command that makes this kernel the default once it is installed. Nothing if podwave knows no way.
  [[nodiscard]] std::optional<std::string> command_to_choose(std::string_view kernel) const;

 private:
  /// GRUB knows an item of a menu by any of these.
  struct Item {
    int position = 0;
    std::string title;
    std::string id;
  };
  struct Entry {
    /// From the top menu down.
    std::vector<Item> path;
    std::string kernel;
  };

  void read_entries(std::string_view configuration);
  [[nodiscard]] const Entry& entry_at(std::string_view path) const;

  std::string next_kernel_;
  std::vector<Entry> entries_;
  bool has_grubby_ = false;
  /// `grub-reboot` has chosen an entry for the next boot only.
  bool has_detour_ = false;
};

/// Kernels only: no other version is ever put in order.
bool is_older_kernel(const std::string& left, const std::string& right);

}  // namespace podwave::adapters::host
