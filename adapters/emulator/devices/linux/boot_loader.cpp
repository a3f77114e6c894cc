// A host's kernels, their modules, and which of them it boots.
#include <algorithm>
#include <cstring>

#include <fmt/core.h>

#include "adapters/emulator/devices/compute_tray.hpp"
#include "adapters/emulator/devices/linux/packages.hpp"
#include "plans/base/text.hpp"

namespace podwave::emulator {
namespace {

/// Our own model.
constexpr Duration module_build = std::chrono::minutes{2};
constexpr std::string_view disk = "3f1c9a52";
constexpr std::string_view image_prefix = "/boot/vmlinuz-";

std::string path_in_menu(std::string_view release) {
  return fmt::format("gnulinux-advanced-{0}>gnulinux-{1}-advanced-{0}", disk, release);
}

}  // namespace

std::string Packages::kernel_in(const Installed& package) const {
  constexpr std::string_view prefix = "linux-image-";
  const std::string& name = *package.name;
  if (uses_dnf_) {
    if (std::ranges::count(words("kernel", "kernel-core", "kernel-64k", "kernel-64k-core"), name) == 0) return "";
    return fmt::format("{}.{}{}", *package.version, name_of(distribution_.architecture),
                       name.starts_with("kernel-64k") ? "+64k" : "");
  }
  const bool is_image = name.starts_with(prefix) && name.find_first_of("0123456789") == prefix.size();
  return is_image ? name.substr(prefix.size()) : "";
}

void Packages::add_kernel(std::string_view release, bool has_module) {
  const std::string* added = intern(release);
  if (std::ranges::count(kernels_, added, &Kernel::release) > 0) return;
  const auto is_older = [&](const Kernel& one) { return strverscmp(one.release->c_str(), added->c_str()) < 0; };
  kernels_.insert(std::ranges::find_if(kernels_, is_older), {added, has_module});
}

const Packages::Kernel& Packages::next_kernel() const {
  const auto chosen = std::ranges::find(kernels_, default_kernel_, &Kernel::release);
  return chosen == kernels_.end() ? kernels_.front() : *chosen;
}

bool Packages::choose_kernel(std::string_view release) {
  if (std::exchange(has_unnamed_kernel_, false)) add_kernel(release, false);
  if (std::ranges::count(kernels_, intern(release), &Kernel::release) == 0) return false;
  default_kernel_ = intern(release);
  awaits_boot_ = default_kernel_ != running_kernel_ || !provided_.empty();
  return true;
}

std::string Packages::grub_configuration() const {
  const std::string chosen = default_kernel_ == nullptr ? "0" : path_in_menu(*default_kernel_);
  std::string menu = fmt::format(
      "if [ \"${{next_entry}}\" ] ; then\n   set default=\"${{next_entry}}\"\nelse\n   set default=\"{0}\"\nfi\n"
      "menuentry 'Ubuntu' --class ubuntu $menuentry_id_option 'gnulinux-simple-{1}' {{\n\tlinux\t{2}{3} ro\n}}\n"
      "submenu 'Advanced options for Ubuntu' $menuentry_id_option 'gnulinux-advanced-{1}' {{\n",
      chosen, disk, image_prefix, *kernels_.front().release);
  for (const Kernel& one : kernels_) {
    menu += fmt::format(
        "\tmenuentry 'Ubuntu, with Linux {0}' --class ubuntu $menuentry_id_option 'gnulinux-{0}-advanced-{1}' {{\n"
        "\t\tlinux\t{2}{0} ro\n\t}}\n",
        *one.release, disk, image_prefix);
  }
  return menu + "}\n";
}

/// Of the files in /etc/default/grub.d, it understands a GRUB_DEFAULT that is a kernel's path of ids.
shell::Job Packages::update_grub(shell::Call& call) {
  if (!call.arguments.empty()) co_return call.reject(1, call.take());
  if (!call.is_root) co_return call.fail(1, "grub-mkconfig: You must run this as root");
  constexpr std::string_view before = ">gnulinux-";
  const std::string folder = "/etc/default/grub.d";
  for (const std::string& name : call.machine->files().names_in(folder)) {
    const shell::Opened file = call.machine->read(fmt::format("{}/{}", folder, name), true);
    const std::string_view line = file && name.ends_with(".cfg") ? trim((*file)->text()) : "";
    const std::size_t start = line.find(before);
    if (start == std::string_view::npos) continue;
    std::string_view release = line.substr(start + before.size());
    release = release.substr(0, release.rfind("-advanced-"));
    const bool is_valid = line == fmt::format("GRUB_DEFAULT='{}'", path_in_menu(release));
    // GRUB takes the first entry for one that it does not have.
    if (!is_valid || !choose_kernel(release)) default_kernel_ = nullptr;
  }
  co_return 0;
}

shell::Job Packages::grubby(shell::Call& call) {
  if (!call.is_root)
    co_return call.fail(1, "grub2-editenv: error: cannot open `/boot/grub2/grubenv': Permission denied.");
  const std::optional<std::string> image = call.take_value("--set-default");
  if (!image && !call.take_flag("--default-kernel")) co_return call.reject(1, call.take());
  if (!image) {
    call.print(fmt::format("{}{}\n", image_prefix, *next_kernel().release));
  } else if (!image->starts_with(image_prefix) || !choose_kernel(image->substr(image_prefix.size()))) {
    co_return call.fail(1, fmt::format("The param {} is incorrect", *image));
  }
  co_return 0;
}

shell::Job Packages::uname(shell::Call& call) {
  if (const std::string option = call.take(); option != "-r") co_return call.reject(1, option);
  call.print(kernel() + '\n');
  co_return 0;
}

shell::Job Packages::dkms(shell::Call& call) {
  const std::string* release = intern(call.take_value("-k").value_or(kernel()));
  const std::string operation = call.take();
  if (operation != "status" && operation != "autoinstall") co_return call.reject(2, operation);
  if (distribution_.module.empty()) co_return 0;
  if (operation == "status") {
    // AMD's has the package's build number too.
    const Installed* source = distribution_.folders.empty() ? nullptr : find(distribution_.module + "-dkms");
    const std::string_view full = source == nullptr ? std::string_view("-") : *source->version;
    const std::string name = fmt::format("{}/{}{}", distribution_.module, *driver_,
                                         source == nullptr ? "" : full.substr(std::min(full.rfind('-'), full.size())));
    for (const Kernel& one : kernels_) {
      if (!one.has_module) continue;
      call.print(fmt::format("{}, {}, {}: installed\n", name, *one.release, name_of(distribution_.architecture)));
    }
    co_return 0;
  }
  if (!call.is_root) co_return call.fail(1, "Error! You must be root to use this action.");
  const auto kernel_of = [&] { return std::ranges::find(kernels_, release, &Kernel::release); };
  if (kernel_of() != kernels_.end() && kernel_of()->has_module) co_return 0;
  if (kernel_of() == kernels_.end() || (tray_.has(HostOddity::lacks_kernel_headers) && release != first_kernel_)) {
    co_return call.fail(1, fmt::format("Error! Your kernel headers for kernel {} cannot be found.", *release));
  }
  const auto lock = std::make_shared<bool>();
  lock_ = lock;
  const Duration takes = luck_.vary(module_build);
  co_await call.machine->sleep(takes);
  kernel_of()->has_module = true;
  co_return 0;
}

}  // namespace podwave::emulator
