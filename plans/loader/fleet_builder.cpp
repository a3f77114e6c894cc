#include "plans/loader/fleet_builder.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "plans/base/text.hpp"
#include "plans/loader/addresses.hpp"
#include "plans/loader/damage.hpp"
#include "plans/loader/fleet_site.hpp"
#include "plans/mismatches.hpp"
#include "plans/ranges.hpp"
#include "plans/spelling.hpp"
#include "plans/unicode.hpp"

namespace podwave::loader {
namespace {

constexpr std::size_t most_devices = 2'000'000;

std::vector<std::string> read_names(const Value& value) {
  auto names = read_ranges(value);
  if (!std::ranges::all_of(names, [&](const std::string& name) { return check_name(name, value); })) names.clear();
  return names;
}

std::vector<std::string> read_serials(const Value& value) {
  const auto damage = damage_to_serial(value.written());
  if (!damage) return read_ranges(value);
  value.error(*damage);
  return {};
}

/// Ranges expand side by side, so each must give one item per name.
template <class Item>
std::vector<Item> one_each(std::vector<Item> items, std::size_t names, const Value& written) {
  if (items.empty() || names == 0 || items.size() == names) return items;
  written.error(fmt::format("`{}` gives {} for {}; ranges expand side by side, so make them equally long",
                            written.key(), count_of(items.size(), "value"), count_of(names, "name")));
  return {};
}

const Profile* read_platform(const Value& written, const Profiles& profiles) {
  auto names = keys_of(profiles);
  for (const auto& [name, profile] : profiles)
    names.insert(names.end(), profile->aliases.begin(), profile->aliases.end());
  const auto index = written.one_of(names);
  return index ? find_profile(profiles, names[*index]) : nullptr;
}

void require_api_password(const RoleSpec& role, const Credentials& credentials) {
  if (std::ranges::none_of(role.probes, [](const std::string& probe) { return probe.starts_with("nvue."); })) return;
  const Credentials::Entry* login = credentials.find(role.role, "os");
  if (login == nullptr || login->credential->key_file.empty()) return;
  login->written.error(
      "switch trays use this credential, and their API needs a password; give `switch.os` a `password_file`");
}

const RoleSpec* find_role(const Value& written, std::optional<Role> role, const Profile* profile) {
  if (!role || profile == nullptr) return nullptr;
  if (const RoleSpec* spec = profile->role(*role)) return spec;
  std::vector<std::string_view> roles;
  roles.reserve(profile->roles.size());
  for (const RoleSpec& spec : profile->roles) roles.push_back(name_of(spec.role));
  written.error(fmt::format("the platform {} has no role `{}`; {}", profile->name, name_of(*role), suggest("", roles)));
  return nullptr;
}

}  // namespace

void FleetBuilder::add(std::span<const PodEntry> entries) {
  // Before any range is expanded, as a few lines could fill the memory.
  std::size_t devices = fleet_.devices().size();
  for (const PodEntry& pod : entries) {
    for (const DeviceEntry& entry : pod.devices) {
      std::size_t most = 0;
      for (const Value* value : {&entry.name, &entry.rack, &entry.node, &entry.serial, &entry.bmc, &entry.os})
        most = std::max(most, count_in_ranges(value->written()));
      devices += most;
      if (devices <= most_devices) continue;
      return (entry.name ? entry.name : pod.whole)
          .error(
              fmt::format("a fleet has at most {} devices, and its ranges pass that here", with_commas(most_devices)));
    }
  }
  for (const PodEntry& pod : entries) add_pod(pod);
}

void FleetBuilder::add_pod(const PodEntry& entry) {
  const std::size_t errors_before = entry.whole.source().errors();
  const Profile* profile = read_platform(entry.platform, profiles_);

  Pod pod{.name = entry.name.name().value_or(""),
          .platform = std::string{entry.platform.written()},
          .scheduler = read_scheduler(entry),
          .labels = read_labels(entry),
          .state = entry.state.choice<HardwareState>().value_or(HardwareState::active),
          .pin = entry.pin.name().value_or("")};
  pod.mirror = entry.mirror ? read_mirror(entry.mirror) : site_.mirrors.mirror_for(pod.labels, entry.name);
  if (profile != nullptr) {
    pod.platform = profile->name;
    fleet_.platform_aliases.try_emplace(profile->name, profile->aliases);
  }
  if (!pod.name.empty()) claims_.take("pod name", pod.name, pod.name, entry.name);
  const PodId id = fleet_.add(std::move(pod));

  const Credentials credentials{entry.credentials, &site_.credentials, site_.named};
  if (!entry.via) credentials.own("jump").refuse("a pod's `jump` goes only with a `via` of its own; add one");
  const auto via = entry.via ? read_via(entry.via, credentials, site_.endpoint.ssh_port) : site_.endpoint.via;
  for (const DeviceEntry& device : entry.devices) add_devices(device, id, profile, credentials, via);

  const auto is_complete = [](const DeviceEntry& device) { return device.name && device.role; };
  const bool is_sound = entry.whole.source().errors() == errors_before && entry.name && !entry.devices.empty() &&
                        std::ranges::all_of(entry.devices, is_complete);
  if (profile != nullptr && is_sound) compare_with_profile(entry, fleet_[id], *profile);
}

std::vector<Label> FleetBuilder::read_labels(const PodEntry& entry) {
  std::set<Label> labels;
  for (const auto& [label, written] : entry.labels) {
    const std::string& key = label_keys_.try_emplace(folded(label.key), label.key).first->second;
    // Two spellings would make two domains of one, each with a limit of its own.
    claims_.share(key + " label", label.value, written);
    labels.insert({key, label.value});
  }
  return {labels.begin(), labels.end()};
}

std::string FleetBuilder::read_scheduler(const PodEntry& entry) const {
  const auto names = keys_of(fleet_.schedulers);
  if (names.empty()) return "";  // That was reported.
  if (entry.scheduler) {
    const auto index = entry.scheduler.one_of(names);
    return index ? std::string{names[*index]} : "";
  }
  if (names.size() == 1) return std::string{names.front()};
  entry.whole.error(
      fmt::format("the site has several schedulers, so the pod needs a `scheduler`; {}", suggest("", names)));
  return "";
}

void FleetBuilder::add_devices(const DeviceEntry& entry, PodId pod, const Profile* profile, const Credentials& of_pod,
                               const std::shared_ptr<const Via>& via) {
  const auto role = entry.role.choice<Role>();
  const RoleSpec* spec = find_role(entry.role, role, profile);
  const auto state = entry.state.choice<HardwareState>();
  const Credentials credentials{entry.credentials, &of_pod, site_.named};

  const auto names = read_names(entry.name);
  const std::size_t count = names.size();
  const auto nodes = one_each(read_names(entry.node), count, entry.node);
  const auto serials = one_each(read_serials(entry.serial), count, entry.serial);
  const auto bmcs = one_each(read_endpoints(entry.bmc, "bmc", role, credentials), count, entry.bmc);
  const auto systems = one_each(read_endpoints(entry.os, "os", role, credentials), count, entry.os);
  if (spec != nullptr && entry.os) require_api_password(*spec, credentials);
  auto racks = read_names(entry.rack);
  for (const std::string& rack : racks) claims_.share("rack", rack, entry.rack);
  if (racks.size() == 1) racks.resize(count, std::string{racks.front()});
  racks = one_each(std::move(racks), count, entry.rack);

  // One clash is enough to report for a whole range.
  bool is_unique = role.has_value();
  for (std::size_t at = 0; at < count; ++at) {
    Device device{.name = names[at],
                  .role = role.value_or(Role::compute),
                  .pod = pod,
                  .rack = racks.empty() ? fleet_[pod].name : racks[at],
                  .node = nodes.empty() ? names[at] : nodes[at],
                  .serial = serials.empty() ? "" : serials[at],
                  .state = state.value_or(HardwareState::active),
                  .gpus = spec != nullptr ? spec->gpus.count : 0};
    if (!bmcs.empty()) device.bmc = bmcs[at];
    if (!systems.empty()) device.os = systems[at];
    for (auto* endpoint : {&device.bmc, &device.os}) {
      if (!*endpoint) continue;
      (*endpoint)->via = via;
      (*endpoint)->owner = device.name;
    }
    is_unique = is_unique && claim_all(device, entry);
    fleet_.add(std::move(device));
  }
}

std::vector<Endpoint> FleetBuilder::read_endpoints(const Value& written, std::string_view kind,
                                                   std::optional<Role> role, const Credentials& credentials) {
  if (!written) return {};
  const Credentials::Entry* login = role ? credentials.find(*role, kind) : nullptr;
  if (login == nullptr && role && !credentials.is_doubtful() && missing_credentials_.emplace(kind).second) {
    written.error(fmt::format("no credential fits this address; add `{0}` or `{1}.{0}` under `credentials`", kind,
                              name_of(*role)));
  }

  std::vector<Endpoint> endpoints;
  for (WrittenAddress& address : read_addresses(written)) {
    Endpoint& endpoint = endpoints.emplace_back(site_.endpoint);
    endpoint.host = std::move(address.host);
    if (address.port) (kind == "bmc" ? endpoint.https_port : endpoint.ssh_port) = *address.port;
    if (login != nullptr) endpoint.credential = login->credential;
  }
  return endpoints;
}

bool FleetBuilder::claim_all(const Device& device, const DeviceEntry& entry) {
  const auto has = [&](std::string_view what, const std::string& key, const Value& written) {
    return claims_.take(what, key, device.name, written);
  };
  if (!has("device name", device.name, entry.name)) return false;

  // A map, since only another device's use of an address is a clash.
  std::map<Address, Value> addresses;
  const auto uses = [&](Address address, const Value& written) {
    address.host = one_spelling_of(address.host);
    addresses.emplace(std::move(address), written);
  };
  if (device.bmc) uses(device.bmc->https(), entry.bmc);
  if (device.os) uses(device.os->ssh(), entry.os);
  // A switch's operating system answers on HTTPS too. So may any host that is not behind a forwarded port, which
  // makes one device's `os` clash with another's `bmc`.
  if (device.os && (device.role == Role::switch_tray || device.os->ssh_port == site_.endpoint.ssh_port)) {
    uses(device.os->https(), entry.os);
  }
  for (const auto& [address, written] : addresses) {
    if (!has("address", to_string(address), written)) return false;
  }
  if (!device.serial.empty() && !has("serial", device.serial, entry.serial)) return false;
  return device.role != Role::compute ||
         has(fleet_[device.pod].scheduler + " node", device.node, entry.node ? entry.node : entry.name);
}

void FleetBuilder::compare_with_profile(const PodEntry& entry, const Pod& pod, const Profile& profile) const {
  if (pod.state == HardwareState::absent) return;
  const auto differences = miscounts(fleet_, pod, profile);
  if (differences.empty()) return;
  entry.name.warning(
      fmt::format("{} has other numbers of devices than a whole {} ({}); podwave handles only those listed", pod.name,
                  profile.name, join(differences, "; ")));
}

}  // namespace podwave::loader
