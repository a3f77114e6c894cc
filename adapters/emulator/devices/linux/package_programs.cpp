// Which programs and files a host's distribution has.
#include <fmt/core.h>

#include "adapters/emulator/devices/compute_tray.hpp"
#include "adapters/emulator/devices/linux/packages.hpp"
#include "plans/base/text.hpp"

namespace podwave::emulator {

Packages::Program Packages::program(std::string_view name) const {
  if (name == "uname") return &Packages::uname;
  if (name == "sed" && repository_folder_ != nullptr) return &Packages::sed;
  static const std::map<std::string_view, Program> of_ubuntu{
      {"apt-get", &Packages::apt_get},       {"apt-mark", &Packages::apt_mark},       {"dpkg", &Packages::dpkg},
      {"dpkg-query", &Packages::dpkg_query}, {"update-grub", &Packages::update_grub}, {"dkms", &Packages::dkms}};
  static const std::map<std::string_view, Program> of_rhel{
      {"dnf", &Packages::dnf}, {"rpm", &Packages::rpm}, {"grubby", &Packages::grubby}, {"dkms", &Packages::dkms}};
  const auto& programs = uses_dnf_ ? of_rhel : of_ubuntu;
  const auto found = programs.find(name);
  return found == programs.end() || tray_.has(HostOddity::image_based) ? nullptr : found->second;
}

bool Packages::has_program(std::string_view name) const {
  return program(name) != nullptr;
}

shell::Job Packages::start(shell::Call& call) {
  return (this->*program(call.program))(call);
}

std::string Packages::source_file() const {
  if (uses_dnf_) return fmt::format("/etc/yum.repos.d/{}.repo", distribution_.module);
  return fmt::format("/etc/apt/sources.list.d/{}.list", distribution_.module);
}

std::optional<std::string> Packages::kernel_file(std::string_view path) const {
  if (path.starts_with("/sys/module/")) {
    if (!is_driver_loaded() || path != fmt::format("/sys/module/{}/version", distribution_.module)) return {};
    return tray_.version_of("driver") + '\n';
  }
  if (!path.starts_with("/etc/") && !path.starts_with("/boot/")) return {};
  if (path == "/etc/os-release") {
    std::string_view os = tray_.spec().trait("os");
    if (os.empty()) os = uses_dnf_ ? "rhel-9.6" : "ubuntu-24.04";
    const std::size_t hyphen = std::min(os.rfind('-'), os.size());
    return fmt::format("NAME=\"Linux\"\nVERSION_ID=\"{}\"\nID={}\n", os.substr(std::min(hyphen + 1, os.size())),
                       os.substr(0, hyphen));
  }
  if (tray_.has(HostOddity::image_based)) return {};
  for (const Kernel& one : kernels_) {
    const std::string& release = *one.release;
    if (path == (uses_dnf_ ? fmt::format("/boot/initramfs-{}.img", release) : "/boot/initrd.img-" + release))
      return "070701";
  }
  if (repository_folder_ != nullptr && path == source_file()) {
    const std::string address = fmt::format("https://repo.radeon.com/amdgpu/{}", *repository_folder_);
    if (uses_dnf_) return fmt::format("[amdgpu]\nbaseurl={}/el/9.6/main/x86_64/\n", address);
    return fmt::format("deb [arch=amd64 signed-by=/etc/apt/keyrings/rocm.gpg] {}/ubuntu noble main\n", address);
  }
  if (uses_dnf_) return path == "/etc/dnf/plugins/versionlock.list" ? std::optional(versionlock_list()) : std::nullopt;
  if (path == "/etc/debian_version") return "trixie/sid\n";
  if (path == "/boot/grub/grubenv") return "# GRUB Environment Block\n################";
  if (path == "/boot/grub/grub.cfg") return grub_configuration();
  return {};
}

/// Only `-i s,OLD,NEW,g`, of plain text, on the file that names the repository.
shell::Job Packages::sed(shell::Call& call) {
  if (!call.take_flag("-i") || call.arguments.size() != 2) co_return call.reject(1, join(call.arguments, " "));
  const std::string script = call.take();
  const std::vector<std::string_view> parts = split(script, ',');
  if (parts.size() != 4 || parts[0] != "s" || parts[1].empty()) co_return call.reject(1, script);
  if (call.take() != source_file()) co_return call.fail(2, "sed: can't read the file: No such file or directory");
  if (!call.is_root) co_return call.fail(4, "sed: couldn't open temporary file: Permission denied");
  const std::string edited = filled_in(fmt::format("/amdgpu/{}/", *repository_folder_), {{parts[1], parts[2]}});
  const std::vector<std::string_view> folders = split(edited, '/');
  if (folders.size() != 4) co_return call.reject(1, script);
  repository_folder_ = intern(folders[2]);
  co_return 0;
}

}  // namespace podwave::emulator
