#pragma once

#include "adapters/emulator/devices/linux/drivers.hpp"
#include "adapters/emulator/devices/tray_part.hpp"
#include "adapters/emulator/world.hpp"

namespace podwave::emulator {

/// What all hosts of one model have.
struct Distribution {
  Architecture architecture{};
  /// The driver's kernel module; may be empty.
  std::string module;
  /// Patterns for the packages that bring it.
  std::vector<std::string> carriers;
  /// The driver's packages, by the module's version.
  std::function<Versions(std::string_view)> packages_of;
  /// Versions of packages that only one folder of the vendor's repository has, each with that folder.
  Versions folders;
};

/// A host's packages and kernels, and the programs that manage them. Its repositories have every version that is
/// asked for. An install builds the driver's module only for the kernel that runs.
class Packages final : public HostSoftware {
 public:
  Packages(ComputeTray& tray, const Distribution& distribution);

  [[nodiscard]] bool is_installing() const { return !lock_.expired(); }
  /// As `uname -r` prints it.
  [[nodiscard]] const std::string& kernel() const { return *running_kernel_; }
  [[nodiscard]] bool is_driver_loaded() const;
  /// The module's version, of the driver that is installed.
  [[nodiscard]] const std::string& driver_on_disk() const { return *driver_; }
  /// Of the first package that matches, without epoch and revision.
  [[nodiscard]] std::optional<std::string_view> version_of(std::string_view pattern) const;

  /// Adds a package that belongs to other software, which is told each new version and counts it as it sees fit.
  void adopt(std::string_view name, std::string_view version, Duration install_takes,
             std::function<void(std::string_view)> on_install);
  /// A new boot image or an operator brings these entries at the next boot. From then on the driver loads late.
  void provide(const Versions& entries);

  [[nodiscard]] bool has_program(std::string_view name) const override;
  shell::Job start(shell::Call& call) override;
  [[nodiscard]] std::optional<std::string> kernel_file(std::string_view path) const override;
  void on_boot() override;
  [[nodiscard]] std::optional<std::string> fragile_work() const override;
  [[nodiscard]] std::optional<std::string_view> unfinished_work() const override;
  [[nodiscard]] bool does_driver_match() const override;
  void add_to(DeviceTruth& truth) const override;

 private:
  /// Here and below, texts come from `World::intern`, so their addresses are compared.
  struct Installed {
    const std::string* name;
    const std::string* version;
    bool is_held = false;
  };
  struct Transaction {
    std::vector<Installed> added;
    std::vector<Installed> removed;
  };
  struct Kernel {
    const std::string* release;
    bool has_module = false;
  };
  struct Adopted {
    const std::string* name;
    Duration takes;
    std::function<void(std::string_view)> on_install;
  };
  using Program = shell::Job (Packages::*)(shell::Call&);

  // In packages.cpp.
  [[nodiscard]] const std::string* intern(std::string_view text) const;
  [[nodiscard]] const Installed* find(std::string_view name) const;
  [[nodiscard]] bool carries_module(const Installed& package) const;
  [[nodiscard]] bool is_offered(const Installed& package) const;
  [[nodiscard]] Transaction resolve(const std::vector<Installed>& wanted) const;
  void lay_over(const Versions& entries);
  void put(std::string_view name, std::string_view version, bool is_held);
  void put_driver(std::string_view version);
  /// Takes its time. Ends with 0 unless it breaks down half-way.
  shell::Job install(shell::Call& call, Transaction transaction);
  void commit(const Transaction& transaction);

  // In package_programs.cpp.
  [[nodiscard]] Program program(std::string_view name) const;
  [[nodiscard]] std::string source_file() const;
  shell::Job sed(shell::Call& call);

  // In apt.cpp.
  shell::Job apt_get(shell::Call& call);
  shell::Job apt_mark(shell::Call& call);
  shell::Job dpkg(shell::Call& call);
  shell::Job dpkg_query(shell::Call& call);
  struct AptOptions;
  [[nodiscard]] Result<Transaction, std::string> resolve_for_apt(const shell::Call& call,
                                                                 const AptOptions& options) const;

  // In dnf.cpp.
  shell::Job dnf(shell::Call& call);
  shell::Job rpm(shell::Call& call);
  int dnf_module(shell::Call& call);
  int dnf_versionlock(shell::Call& call);
  struct DnfOptions;
  [[nodiscard]] Result<Transaction, std::string> resolve_for_dnf(const shell::Call& call,
                                                                 const DnfOptions& options) const;
  [[nodiscard]] std::string versionlock_list() const;

  // In boot_loader.cpp.
  shell::Job dkms(shell::Call& call);
  shell::Job grubby(shell::Call& call);
  shell::Job update_grub(shell::Call& call);
  shell::Job uname(shell::Call& call);
  /// Empty unless the package is one kernel's image.
  [[nodiscard]] std::string kernel_in(const Installed& package) const;
  void add_kernel(std::string_view release, bool has_module);
  bool choose_kernel(std::string_view release);
  [[nodiscard]] const Kernel& next_kernel() const;
  [[nodiscard]] std::string grub_configuration() const;

  ComputeTray& tray_;
  const Distribution& distribution_;
  Luck luck_;
  bool uses_dnf_;
  std::vector<Installed> installed_;
  std::vector<Adopted> adopted_;
  /// The newest first.
  std::vector<Kernel> kernels_;
  const std::string* running_kernel_ = nullptr;
  const std::string* first_kernel_ = nullptr;
  /// Null for the newest.
  const std::string* default_kernel_ = nullptr;
  /// A package was installed whose name does not tell which kernel it brings.
  bool has_unnamed_kernel_ = false;
  const std::string* driver_;
  /// Null if the kernel had no module at the boot.
  const std::string* booted_driver_ = nullptr;
  Instant driver_loads_at_;
  /// Null if the host has none.
  const std::string* repository_folder_ = nullptr;
  const std::string* module_stream_ = nullptr;
  Versions provided_;
  bool is_provided_for_ = false;
  int other_installs_ = 0;
  bool awaits_boot_ = false;
  std::weak_ptr<void> lock_;
  /// An install began and never ended.
  bool is_unfinished_ = false;
};

/// Without the epoch and the packager's revision.
std::string_view upstream_version(std::string_view version);
/// A query's format, with its escapes resolved and each field replaced by its value.
std::string filled_in(std::string format, std::initializer_list<std::pair<std::string_view, std::string_view>> fields);

}  // namespace podwave::emulator
