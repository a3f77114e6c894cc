#include "cli/app/lab.hpp"

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value_from.hpp>
#include <fmt/core.h>

#include "adapters/emulator/blueprint.hpp"
#include "cli/app/shared_copies.hpp"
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

/// How a lab names and numbers one kind of device. A pod has the addresses 127.A.B.*, and 0 stands for none.
struct Numbering {
  DeviceKind kind;
  std::string_view letters;
  int first_bmc;
  int first_os;
};

/// `index` counts all pods, and `among_its_model` those of this model.
emulator::PodSpec pod_at(std::size_t index, int digits, emulator::Model model, std::size_t among_its_model) {
  const emulator::Blueprint& blueprint = emulator::blueprint_of(model);
  emulator::PodSpec pod{fmt::format("p{:0{}}", index + 1, digits), model};
  const auto address = [&](int first, int offset) {
    return first == 0 ? "" : fmt::format("127.{}.{}.{}", 1 + index / 250, 1 + index % 250, first + offset);
  };
  for (const auto& [kind, letters, first_bmc, first_os] :
       {Numbering{DeviceKind::compute_tray, "c", 101, 1},
        Numbering{DeviceKind::switch_tray, "s", blueprint.has_switch_bmcs ? 201 : 0, 51},
        Numbering{DeviceKind::power_shelf, "ps", 171, 0}}) {
    const int per_rack = blueprint.of(kind).per_rack;
    const int count = per_rack * blueprint.racks;
    const int width = kind == DeviceKind::compute_tray || count > 9 ? 2 : 1;
    for (int at = 0; at < count; ++at) {
      emulator::DeviceSpec device{fmt::format("{}-{}{:0{}}", pod.name, letters, at + 1, width), kind,
                                  address(first_bmc, at), address(first_os, at)};
      if (blueprint.racks > 1) device.rack = fmt::format("{}-r{}", pod.name, 1 + at / per_rack);
      if (blueprint.vary_in_lab) blueprint.vary_in_lab(device, among_its_model);
      pod.devices.push_back(std::move(device));
    }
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
  const auto count = [&](std::string_view key) { return value.at(key).to_number<int>(); };
  device.outages = {count("drains"), count("boots"), count("power_cycles"), count("restarts")};
  return device;
}

}  // namespace

bool Lab::is_current_folder() {
  std::error_code unreadable;
  return std::filesystem::exists(racks_file, unreadable);
}

Lab Lab::load() {
  if (!is_current_folder()) {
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
    if (const json::value* written = value.as_object().if_contains("starts")) {
      for (const auto& [pod, release] : written->as_object())
        lab.starts.emplace(pod, parse_enum<emulator::Generation>(text(release)).value());
    }
    return lab;
  });
}

void Lab::save(const std::filesystem::path& site) const {
  json::object counts;
  for (const auto& [model, count] : pods) counts[name_of(model)] = count;
  json::object releases;
  for (const auto& [pod, generation] : starts) releases[pod] = name_of(generation);
  const json::object content{{"format", 1},
                             {"pods", counts},
                             {"starts", releases},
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
    for (std::size_t added = 0; added < count; ++added)
      spec.pods.push_back(pod_at(spec.pods.size(), digits, model, added));
  }
  emulator::learn_lab_images(spec);
  apply_starts(starts, spec.pods);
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
  SharedCopies<emulator::Versions> versions;
  for (emulator::PodSpec& pod : spec.pods) {
    for (emulator::DeviceSpec& device : pod.devices) {
      if (const auto swapped = swaps.find(device.name); swapped != swaps.end()) device.swaps = swapped->second;
      const auto kept = by_name.find(device.name);
      if (kept == by_name.end()) continue;
      device.running = versions.of(kept->second->inventory);
      device.flashes = kept->second->flashes;
      device.outages = kept->second->outages;
      device.drain_reason = kept->second->drain_reason;
    }
  }
}

}  // namespace podwave::cli
