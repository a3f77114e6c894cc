#include "cli/app/lab.hpp"

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value_from.hpp>
#include <fmt/core.h>

#include "cli/render/truth_view.hpp"
#include "plans/base/files.hpp"

namespace podwave::cli {
namespace {

namespace json = boost::json;
using emulator::DeviceKind;

const std::filesystem::path racks_file = std::filesystem::path{Lab::folder} / "racks.json";
const std::filesystem::path state_file = std::filesystem::path{Lab::folder} / "state.json";

std::string text(const json::value& value) {
  return std::string{value.as_string()};
}

template <class Read>
auto read_json(const std::filesystem::path& file, Read read) {
  try {
    return read(json::parse(read_file(file, std::size_t{4} << 30)));
  } catch (const InputError&) {
    throw;
  } catch (const std::exception& cause) {
    throw InputError{fmt::format("{} is damaged: {}", file.string(), cause.what())};
  }
}

/// A pod has the addresses 127.A.B.*.
emulator::PodSpec rack_at(std::size_t index, int digits, emulator::Model model) {
  emulator::PodSpec pod{fmt::format("p{:0{}}", index + 1, digits), model};
  const auto address = [&](int last) { return fmt::format("127.{}.{}.{}", 1 + index / 250, 1 + index % 250, last); };
  for (int tray = 1; tray <= 18; ++tray) {
    pod.devices.push_back(
        {fmt::format("{}-c{:02}", pod.name, tray), DeviceKind::compute_tray, address(100 + tray), address(tray)});
  }
  for (int tray = 1; tray <= 9; ++tray) {
    pod.devices.push_back({fmt::format("{}-s{}", pod.name, tray), DeviceKind::switch_tray, "", address(50 + tray)});
  }
  for (int shelf = 1; shelf <= 8; ++shelf) {
    pod.devices.push_back({fmt::format("{}-ps{}", pod.name, shelf), DeviceKind::power_shelf, address(170 + shelf), ""});
  }
  return pod;
}

emulator::DeviceTruth read_device(const json::value& value) {
  emulator::DeviceTruth device{text(value.at("name")), text(value.at("pod")), value.at("in_service").as_bool(),
                               text(value.at("drain_reason"))};
  for (const auto& [component, version] : value.at("running").as_object())
    device.running.emplace(component, text(version));
  for (const auto& [component, count] : value.at("flashes").as_object())
    device.flashes.emplace(component, count.to_number<int>());
  for (const auto& [entry, version] : value.at("inventory").as_object())
    device.inventory.emplace_back(entry, text(version));
  return device;
}

}  // namespace

Lab Lab::load() {
  if (!std::filesystem::exists(racks_file)) {
    throw InputError{fmt::format("{} is not a lab; name one with -C, or write one with `podwave lab init`",
                                 std::filesystem::current_path().string())};
  }
  return read_json(racks_file, [](const json::value& value) {
    Lab lab{
        .ports = {value.at("https_port").to_number<std::uint16_t>(), value.at("ssh_port").to_number<std::uint16_t>()},
        .bmc_password = Secret{text(value.at("bmc_password"))},
        .switch_password = Secret{text(value.at("switch_password"))}};
    for (const auto& [model, count] : value.at("pods").as_object()) {
      lab.pods.emplace_back(parse_enum<emulator::Model>(model).value(), count.to_number<std::uint16_t>());
    }
    return lab;
  });
}

void Lab::save(const std::filesystem::path& site) const {
  json::object counts;
  for (const auto& [model, count] : pods) counts[name_of(model)] = count;
  const json::object content{{"format", 1},
                             {"pods", counts},
                             {"https_port", ports.https},
                             {"ssh_port", ports.ssh},
                             {"bmc_password", bmc_password.reveal()},
                             {"switch_password", switch_password.reveal()}};
  write_file(site / racks_file, json::serialize(content) + "\n", Access::owner_only);
}

emulator::SiteSpec Lab::racks() const {
  emulator::SiteSpec spec{.login_node = std::string{login_node},
                          .metrics_host = std::string{metrics_host},
                          .bmc = {"root", bmc_password},
                          .switch_os = {"admin", switch_password},
                          .host = {"ops"}};
  std::size_t total = 0;
  for (const auto& [model, count] : pods) total += count;
  const int digits = std::max(3, static_cast<int>(std::to_string(total).size()));
  for (const auto& [model, count] : pods) {
    for (std::size_t added = 0; added < count; ++added) spec.pods.push_back(rack_at(spec.pods.size(), digits, model));
  }
  return spec;
}

LabState LabState::load() {
  if (!std::filesystem::exists(state_file)) return {};
  return read_json(state_file, [](const json::value& value) {
    LabState state;
    for (const json::value& device : value.at("devices").as_array()) state.devices.push_back(read_device(device));
    for (const json::value& violation : value.at("violations").as_array()) {
      state.violations.push_back({parse_enum<emulator::Violation::Kind>(text(violation.at("kind"))).value(),
                                  parse_instant(text(violation.at("when"))).value(), text(violation.at("subject")),
                                  text(violation.at("detail"))});
    }
    if (const json::value* swapped = value.as_object().if_contains("swaps")) {
      for (const auto& [name, count] : swapped->as_object()) state.swaps.emplace(name, count.to_number<int>());
    }
    return state;
  });
}

void LabState::save() const {
  json::array written;
  for (const emulator::DeviceTruth& device : devices) {
    json::object object = truth_json(device);
    json::object& inventory = object["inventory"].emplace_object();
    for (const auto& [entry, version] : device.inventory) inventory[entry] = version;
    written.push_back(std::move(object));
  }
  write_file(state_file, json::serialize(json::object{{"format", 1},
                                                      {"devices", std::move(written)},
                                                      {"violations", violations_json(violations)},
                                                      {"swaps", json::value_from(swaps)}}));
}

void LabState::restore_into(emulator::SiteSpec& spec) const {
  std::map<std::string_view, const emulator::DeviceTruth*> by_name;
  for (const emulator::DeviceTruth& device : devices) by_name[device.name] = &device;
  for (emulator::PodSpec& pod : spec.pods) {
    for (emulator::DeviceSpec& device : pod.devices) {
      if (const auto swapped = swaps.find(device.name); swapped != swaps.end()) device.swaps = swapped->second;
      const auto kept = by_name.find(device.name);
      if (kept == by_name.end()) continue;
      device.running = std::make_shared<emulator::Versions>(kept->second->inventory);
      device.flashes = kept->second->flashes;
      device.drain_reason = kept->second->drain_reason;
    }
  }
}

}  // namespace podwave::cli
