#pragma once

#include "adapters/emulator/blueprint.hpp"

// A host's Linux distribution with its GPU driver. A host has one of these fittings.
namespace podwave::emulator {

enum class Architecture { aarch64, x86_64 };
constexpr auto enum_names(Architecture /*tag*/) {
  return words("aarch64", "x86_64");
}

enum class HostOddity {
  /// dnf and grubby, instead of Ubuntu's apt and GRUB menu.
  rhel,
  /// It boots from an image, and has no package tools.
  image_based,
  /// An unattended upgrade has left a newer kernel, with no module, for the next boot.
  newer_kernel_waits,
  /// An unattended upgrade has moved the driver's last companion to another version.
  split_driver,
  /// DKMS can build for no kernel but the one that the host started with.
  lacks_kernel_headers,
};
constexpr auto enum_names(HostOddity /*tag*/) {
  return words("rhel", "image-based", "newer-kernel-waits", "split-driver", "lacks-kernel-headers");
}

/// `companions` are the packages that should have the driver's version, besides those that bring its module.
Fitting nvidia_driver(Architecture architecture = Architecture::aarch64,
                      std::vector<std::string> companions = {"libnvidia-nscq", "nvidia-imex"});
/// The entry "driver" is the module's number: 6.16.13 of release 30.30.1, then 6.19.0 of 31.20.
Fitting amdgpu_driver();
Fitting linux_without_driver();

}  // namespace podwave::emulator
