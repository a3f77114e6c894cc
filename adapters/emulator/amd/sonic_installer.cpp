#include <fmt/core.h>

#include "adapters/emulator/amd/sonic_switch.hpp"
#include "adapters/emulator/devices/pod.hpp"
#include "adapters/emulator/devices/web/urls.hpp"
#include "adapters/emulator/lab_release.hpp"
#include "plans/base/text.hpp"

namespace podwave::emulator {
namespace {

using namespace std::chrono_literals;
using Entry = BootMenu::Entry;

constexpr std::uint64_t whole_disk = std::uint64_t{1} << 40;

std::string folder_of(const Entry& image) {
  return "/host/image-" + image.version;
}

int give_up(const shell::Call& call, std::string_view cause) {
  call.print(fmt::format("{}\n", cause));
  return call.fail(1, "Aborted!");
}

}  // namespace

shell::Job SonicSwitch::installer(shell::Call& call) {
  if (!call.is_root) co_return call.fail(1, "Root privileges required for this operation");
  const std::string verb = call.take();
  if (verb == "install") co_return co_await install(call);
  if (verb == "set-default" || verb == "set-next-boot") co_return choose(call, verb == "set-default");
  if (verb == "remove") co_return remove(call);
  if (verb == "binary-version") {
    const auto image = image_in(call);
    call.print(image ? image->name() + "\n" : "Image file does not exist or is not a valid SONiC image file\n");
    co_return image ? 0 : 1;
  }
  if (verb != "list" || !call.arguments.empty()) co_return call.reject(2, verb);
  call.print(fmt::format("Current: {}\nNext: {}\nAvailable: \n", booted_.name(), menu_.next().name()));
  for (const Entry& entry : menu_.entries) call.print(entry.name() + "\n");
  co_return 0;
}

int SonicSwitch::choose(shell::Call& call, bool is_for_good) {
  const auto position = menu_.find(call.take());
  if (!position) return give_up(call, "Error: Image does not exist");
  if (is_for_good) {
    menu_.saved = *position;
  } else {
    menu_.once = position;
  }
  call.print(fmt::format("Command: {} --boot-directory=/host {}\n\n", is_for_good ? "grub-set-default" : "grub-reboot",
                         *position));
  return 0;
}

int SonicSwitch::remove(shell::Call& call) {
  if (!call.take_flag("-y --yes")) return give_up(call, "Image will be removed, continue? [y/N]: ");
  const auto position = menu_.find(call.take());
  if (!position) return call.fail(1, "Image does not exist");
  if (menu_.entries[*position].version == booted_.version) return call.fail(1, "Cannot remove current image");
  machine_.files().remove(folder_of(menu_.entries[*position]), true);
  menu_.entries.erase(menu_.entries.begin() + static_cast<std::ptrdiff_t>(*position));
  menu_.saved = 0;
  call.print("Updating GRUB...\nDone\nRemoving image root filesystem...\nDone\nImage removed\n");
  return 0;
}

std::optional<Entry> SonicSwitch::image_in(const shell::Call& call) const {
  if (call.arguments.size() != 1) return {};
  const std::string& path = call.arguments.front();
  const shell::Opened file = machine_.read(path, true);
  if (!file) return {};
  for (auto [pattern, version] : versions_in_image(world().spec(), last_segment(path), (*file)->text())) {
    if (!matches_pattern(pattern, sonic_item)) continue;
    // A site's release may spell it as either command does.
    for (const std::string_view prefix : words("SONiC-OS-", "SONiC.")) {
      if (version.starts_with(prefix)) version.erase(0, prefix.size());
    }
    return Entry{version, Entry::State::unmigrated};
  }
  return {};
}

void SonicSwitch::unpack(const shell::Call& call, const Entry& image) {
  const shell::Opened file = machine_.read(call.arguments.front(), true);
  machine_.files().make_folder(folder_of(image), true, 0755);
  machine_.store(folder_of(image) + "/fs.squashfs", {.size = file ? 2 * (*file)->size() : 0});
  menu_.entries = {image, booted_};
  menu_.saved = 0;
  call.print(fmt::format(
      "Archive:  fs.zip\n   creating: {0}/boot/\n extracting: {0}/fs.squashfs\n"
      "Installed SONiC base image SONiC-OS successfully\n\nCommand: grub-set-default --boot-directory=/host 0\n\n"
      "Command: config-setup backup\nTaking backup of current configuration\n\n",
      folder_of(image)));
}

shell::Job SonicSwitch::install(shell::Call& call) {
  if (!call.take_flag("-y --yes")) co_return give_up(call, "New image will be installed, continue? [y/N]: ");
  const bool migrates = !call.take_flag("--skip-package-migration");
  if (const auto option = call.stray_option()) co_return call.reject(2, *option);
  const std::optional<Entry> image = image_in(call);
  if (!image) co_return give_up(call, "Image file does not exist or is not a valid SONiC image file");
  if (const auto position = menu_.find(image->name())) {
    menu_.saved = *position;
    call.print(fmt::format("Image {} is already installed. Setting it as default...\nDone\n", image->name()));
    co_return 0;
  }
  if (has(SonicQuirk::other_platform)) {
    co_return give_up(call, fmt::format("Image file '{}' is of a different platform ASIC type than running platform's.",
                                        call.arguments.front()));
  }
  if (!installing_.expired()) count(Violation::Kind::overlapping_flash, "an image was sent during another install");
  if (!world().spec().may_restart_switches_under_jobs) pod().judge_disruption(*this, "a switch install");
  const auto running_install = std::make_shared<bool>();
  installing_ = running_install;
  const bool is_first = installs_++ == 0;
  record(Effect::Kind::flash, "switch.os " + image->version);

  call.print(
      fmt::format("Installing image {} and setting it as default...\nInstalling SONiC in SONiC\n", image->name()));
  for (Entry& other : menu_.entries) {
    if (other.version == booted_.version) continue;
    call.print(fmt::format("Removing old SONiC installation {}\n", folder_of(other)));
    machine_.files().remove(folder_of(other), true);
    other.state = Entry::State::cut_short;
  }
  const Luck::Install luck = luck_.install(sonic_install_time);
  co_await machine_.sleep(luck.takes * 3 / 5);
  unpack(call, *image);
  if (is_first && has(SonicQuirk::restarts_in_install)) unless_restarted(1s, [this] { restart(5min); });
  co_await machine_.sleep(luck.takes * 2 / 5);

  if (luck.fails || (migrates && has(SonicQuirk::migration_fails))) {
    call.print("migrating package dhcp-relay\n");
    co_return call.fail(1, "Failed to migrate packages: cannot connect to the Docker daemon");
  }
  Entry::State state = Entry::State::whole;
  if (is_first && has(SonicQuirk::disk_fills)) {
    machine_.store("/tmp/core", {.size = whole_disk});
    state = Entry::State::cut_short;
  } else if (is_first && has(SonicQuirk::migration_errors)) {
    call.print("migrating package dhcp-relay\nError response from daemon: no such image\n");
    state = Entry::State::unmigrated;
  } else {
    count_flash(Component::switch_os);
  }
  if (const auto position = menu_.find(image->name())) menu_.entries[*position].state = state;
  call.print("Command: sync\n\nCommand: sleep 3\n\nDone\n");
  co_return 0;
}

}  // namespace podwave::emulator
