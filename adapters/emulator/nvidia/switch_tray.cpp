#include "adapters/emulator/nvidia/switch_tray.hpp"

#include <fmt/core.h>

#include "adapters/emulator/devices/linux/mirror.hpp"
#include "adapters/emulator/devices/linux/stand_ins.hpp"
#include "adapters/emulator/devices/web/urls.hpp"
#include "adapters/emulator/lab_release.hpp"
#include "adapters/emulator/nvidia/firmware.hpp"
#include "adapters/emulator/nvidia/nvlink_domain.hpp"
#include "plans/base/text.hpp"

namespace podwave::emulator {
namespace {

using State = SwitchTray::Action::State;

constexpr auto image_folders = words("/host/fw-images/bmc", "/host/fw-images/bios", "/host/fw-images/cpld",
                                     "/host/nos-images", "/host/fw-images/erot", "/host/fw-images/fpga");
constexpr std::array install_times{benchmark::switch_bmc_install, benchmark::switch_bios_install,
                                   benchmark::switch_cpld_install, benchmark::switch_os_install,
                                   // The parts of a single package are written side by side.
                                   benchmark::switch_bmc_install};

/// The position in the two lists above.
std::size_t number_of(Component component) {
  return static_cast<std::size_t>(component) - static_cast<std::size_t>(Component::switch_bmc);
}

/// "nvos-amd64-25.02.2553.bin", or a name with parts such as "CPLD000370_REV0600", one for each CPLD in turn.
Versions versions_in_name(std::string_view name) {
  constexpr std::string_view nvos = "nvos-amd64-";
  constexpr std::size_t cpld_size = std::string_view("CPLD000370_REV0600").size();
  name = name.substr(0, name.rfind('.'));
  if (name.starts_with(nvos)) return {{"NVOS", printable(name.substr(nvos.size()))}};
  Versions versions;
  for (std::size_t at = name.find("CPLD"); at != std::string_view::npos; at = name.find("CPLD", at + 1)) {
    const std::string_view version = name.substr(at, cpld_size);
    if (!matches_pattern("CPLD*_REV*", version)) continue;
    versions.emplace_back(fmt::format("CPLD{}", versions.size() + 1), printable(version));
  }
  return versions;
}

}  // namespace

SwitchTray::SwitchTray(Pod& pod, const DeviceSpec& spec)
    : Device(pod, spec),
      luck_(world().luck_of(spec.name, "switch")),
      up_at_(now() - age_at_start),
      other_partition_(&running(position_of("NVOS").value())),
      are_settings_saved_(!has(NvosQuirk::unsaved_settings)),
      bmc_(*this),
      machine_(world().agenda(), world().texts(), *this, spec.name, image_folders) {}

std::string SwitchTray::folder_of(Component component) {
  return std::string(image_folders.at(number_of(component)));
}

bool SwitchTray::runs_fabric_controller() const {
  return is_in_cluster_ && pod().switches().front().get() == this;
}

int SwitchTray::next_partition() const {
  return pending_.contains(position_of("NVOS").value()) ? 3 - current_partition_ : current_partition_;
}

const std::string& SwitchTray::version_in(int partition) const {
  if (partition == current_partition_) return version_of("NVOS");
  const auto installed = pending_.find(position_of("NVOS").value());
  return (installed == pending_.end() ? other_partition_ : installed->second)->version;
}

std::optional<std::string_view> SwitchTray::unfinished_work() const {
  if (!is_listening() || has_failed_to_start()) return being_down;
  if (is_installing_) return being_written;
  for (const auto& [item, image] : pending_) {
    if (image->version != running(item).version) return awaiting_activation;
  }
  return {};
}

std::optional<shell::Job> SwitchTray::instead_of_shell(shell::Call& call) {
  return stand_in_on_host(*this, call);
}

SwitchTray::Images SwitchTray::images_in(Component component, const std::string& file_name,
                                         const shell::File& file) const {
  Images images;
  if (component != Component::switch_cpld && component != Component::switch_os) {
    const auto package = read_package(file.text(), file.size());
    for (std::size_t item = 0; package && item < items().size(); ++item) {
      if (items()[item].component != component) continue;
      if (const auto* image = image_for(*package, pod().model(), items()[item]))
        images[item] = world().image(image->version);
    }
    return images;
  }
  if (!file_name.ends_with(component == Component::switch_os ? ".bin" : ".vme")) return images;
  const Versions held = versions_in_image(world().spec(), file_name, file.text());
  for (const auto& [id, version] : held.empty() ? versions_in_name(file_name) : held) {
    for (std::size_t item = 0; item < items().size(); ++item) {
      if (items()[item].component == component && matches_pattern(id, items()[item].id))
        images[item] = world().image(version);
    }
  }
  return images;
}

std::optional<SwitchTray::Images> SwitchTray::delivered(Component component, const std::string& file_name) {
  if (component == Component::switch_firmware) {
    const auto found = fetched_.find(file_name);
    return found == fetched_.end() ? std::optional<Images>() : found->second;
  }
  const shell::Opened file = machine_.files().find(folder_of(component) + "/" + file_name, true);
  if (!file) return {};
  return images_in(component, file_name, **file);
}

std::size_t SwitchTray::fetch(const std::string& path) {
  const shell::Opened file = machine_.files().find(path, true);
  if (!file) return add_action(State::action_error, "Failed to fetch " + printable(path));
  const std::string file_name(last_segment(path));
  fetched_[file_name] = images_in(Component::switch_firmware, file_name, **file);
  return add_action(State::action_success, "File fetched successfully");
}

std::size_t SwitchTray::download(Component component, const std::string& url) {
  const std::optional<Upload> file = find_on_mirror(world(), url);
  if (!file) return add_action(State::action_error, "Failed to fetch " + printable(url));
  record(Effect::Kind::upload, "fetched from " + printable(url));
  const std::size_t number = add_action(State::running, "Fetching file");
  world().agenda().after(luck_.vary(time_to_download(file->size)), [=, this, restarts = restarts_] {
    if (restarts != restarts_) return;
    machine_.store(folder_of(component) + url.substr(url.rfind('/')), *file);
    actions_[number - 1] = {State::action_success, "File fetched successfully"};
  });
  return number;
}

std::size_t SwitchTray::add_action(State state, std::string status) {
  actions_.push_back({state, std::move(status)});
  return actions_.size();
}

std::size_t SwitchTray::install(Component component, const std::string& file_name, bool then_restart) {
  pod().judge_disruption(*this, "a switch install");
  const std::string shown = printable(file_name);
  if (is_installing_) {
    count(Violation::Kind::overlapping_flash, fmt::format("{} was sent during another install", shown));
    return add_action(State::action_error, "Another install is in progress");
  }
  const std::optional<Images> found = delivered(component, file_name);
  if (!found) return add_action(State::action_error, "File not found: " + shown);
  const Images& images = *found;
  if (images.empty()) return add_action(State::action_error, "Invalid image: " + shown);

  is_installing_ = true;
  note_change();
  record(Effect::Kind::flash, fmt::format("{} {}", name_of(component), shown));
  for (const auto& [item, image] : images) pending_.erase(item);
  const std::size_t number = add_action(State::running, "Installing " + shown);
  const Luck::Install luck = luck_.install(install_times.at(number_of(component)));
  world().agenda().after(luck.takes, [=, this, restarts = restarts_] {
    if (restarts != restarts_) return;
    is_installing_ = false;
    // As on the real tray, the text of a finished action may still speak of progress.
    Action& action = actions_[number - 1];
    action.state = luck.fails ? State::action_error : State::action_success;
    if (luck.fails) {
      action.status = "Failed to install " + shown;
      return;
    }
    if (component == Component::switch_firmware)
      action.status = "EROT-BMC ... Successfully updated\nBMC ... In progress";
    pending_.insert(images.begin(), images.end());
    count_flash(component);
    if (then_restart) restart();
  });
  return number;
}

std::size_t SwitchTray::restart() {
  pod().judge_disruption(*this, "a switch restart");
  if (std::exchange(is_installing_, false)) {
    count(Violation::Kind::power_cut_during_flash, "a restart during an install");
  }
  record_restart("switch");
  if (next_partition() != current_partition_) {
    current_partition_ = next_partition();
    other_partition_ = &running(position_of("NVOS").value());
  }
  for (const auto& [item, image] : std::exchange(pending_, {})) activate(item, image);
  ++restarts_;
  machine_.power_off();
  up_at_ = now() + luck_.vary(benchmark::switch_restart);
  world().agenda().at(up_at_, [this] { machine_.power_on(); });
  bmc_.lose_power();
  if (runs_fabric_controller() && (!are_settings_saved_ || has(NvosQuirk::stuck_controller))) {
    NvlinkDomain::of(pod()).lose_controller();
  }
  if (!std::exchange(are_settings_saved_, true)) is_in_cluster_ = false;
  NvlinkDomain::of(pod()).note_switch_restart(up_at_);
  return std::exchange(actions_, {}).size() + 1;
}

}  // namespace podwave::emulator
