#include "adapters/amd/afmctl.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/amd/printout.hpp"
#include "adapters/host/shell.hpp"
#include "plans/base/enum_names.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::amd {
namespace {

constexpr long most_fabric_members = 65'536;
constexpr long most_ports = 1024;

std::string in_capitals(const Json& value, std::string_view without = {}) {
  std::string word;
  for (const char letter : trim(value.text())) {
    if (without.find(letter) != std::string_view::npos) continue;
    word += static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  }
  return printable(word, 100);
}

/// A number, a text such as "24-27, 31", or a list of either.
bool add_ranges(const Json& value, std::set<long>& numbers) {
  if (value.is_array()) {
    return std::ranges::all_of(value.items(), [&](const Json& item) { return add_ranges(item, numbers); });
  }
  const auto single = value.integer();
  const std::string text = single ? std::to_string(*single) : replaced(std::string{value.text()}, ",", " ");
  for (const std::string_view range : words_of(text)) {
    const auto ends = split(range, '-');
    const auto first = parse_integer(ends.front());
    const auto last = parse_integer(ends.back());
    if (ends.size() > 2 || !first || !last || *first > *last || *last >= most_fabric_members) return false;
    for (long number = *first; number <= *last; ++number) numbers.insert(number);
  }
  return true;
}

/// Calls `take(slot, number, record)` for each port, be it listed under its device or with its own address.
template <class Take>
void for_each_port(std::string_view text, Take take) {
  for (const Json& device : records_with(documents_in(text), "bdf")) {
    const std::string slot = slot_of(device["bdf"].text());
    const Json listed = device["ports"] ? device["ports"] : device["port"];
    for (const Json& port : listed.is_array() ? listed.items() : std::vector{device}) {
      const auto number = find_field(port, {"port_id", "port", "id"}).integer();
      if (!slot.empty() && number && *number >= 0 && *number < most_ports) take(slot, *number, port);
    }
  }
}

}  // namespace

std::string slot_of(std::string_view address) {
  constexpr std::string_view shape = "xxxx:xx:xx.x";
  const bool fits = std::ranges::equal(address, shape, [](char letter, char wanted) {
    return wanted == 'x' ? std::isxdigit(static_cast<unsigned char>(letter)) != 0 : letter == wanted;
  });
  return fits ? lower_case(address.substr(0, shape.find('.'))) : "";
}

std::vector<FabricDevice> parse_fabric_devices(std::string_view text) {
  std::vector<FabricDevice> devices;
  for (const Json& record : records_with(documents_in(text), "bdf")) {
    FabricDevice device{.slot = slot_of(record["bdf"].text()),
                        .phase = in_capitals(find_field(record, {"config_phase"})),
                        .mode = in_capitals(find_field(record, {"virtualization_mode"}), "-_ "),
                        .accelerator = find_field(record, {"accelerator_id"}).integer(),
                        .ports = find_field(record, {"num_network_ports", "num_network_port"}).integer()};
    if (device.ports < 0 || device.ports > most_ports) device.ports.reset();
    if (!add_ranges(find_field(record, {"vpod_accelerators"}), device.vpod)) device.vpod.clear();
    if (!device.slot.empty()) devices.push_back(std::move(device));
  }
  return devices;
}

std::string write_ranges(const std::set<long>& numbers) {
  std::vector<std::string> ranges;
  for (const long first : numbers) {
    if (numbers.contains(first - 1)) continue;
    long last = first;
    while (numbers.contains(last + 1)) ++last;
    ranges.push_back(last == first ? std::to_string(first) : fmt::format("{}-{}", first, last));
  }
  return join(ranges, ",");
}

std::map<std::string, std::vector<Port>> parse_ports(std::string_view text) {
  std::map<std::string, std::vector<Port>> ports;
  for_each_port(text, [&](const std::string& slot, long number, const Json& record) {
    const Json speed = find_field(record, {"speed"});
    const auto gigabits = contains(speed.text(), "G") ? quantity_of(speed) : std::nullopt;
    ports[slot].push_back({number, find_field(record, {"station_id"}).integer(),
                           in_capitals(find_field(record, {"link_status", "state"})),
                           gigabits ? std::optional{*gigabits / 8} : std::nullopt});
  });
  return ports;
}

std::map<std::string, std::map<long, long>> parse_port_counter(std::string_view text, std::string_view counter) {
  std::map<std::string, std::map<long, long>> counts;
  for_each_port(text, [&](const std::string& slot, long number, const Json& record) {
    const auto count = find_field(record, {counter}).integer();
    if (count && *count >= 0) counts[slot][number] = *count;
  });
  return counts;
}

TestResult parse_ping(const io::CommandOutput& output) {
  using enum TestResult::Status;
  constexpr auto kinds = words("IFoE Request", "IFoE Response", "Non-IFoE");
  const std::string_view text = output.out;
  std::set<std::string_view> summed;
  std::vector<std::string> losses;
  for (const std::string_view line : split(text.substr(std::min(text.find("Summary:"), text.size())), '\n')) {
    // "IFoE Request    : 6/9 PASS, 3/9 fail (33.33% loss)"
    const auto halves = split(line, ':');
    const auto cells = words_of(halves.back());
    const std::string_view kind = trim(halves.front());
    if (std::ranges::count(kinds, kind) == 0 || cells.empty()) continue;
    const auto answered = parse_integer(split(cells[0], '/').front());
    const auto sent = parse_integer(split(cells[0], '/').back());
    if (!contains(cells[0], "/") || !answered || !sent || *sent <= 0) continue;
    summed.insert(kind);
    if (*answered < *sent) losses.push_back(fmt::format("{} lost {} of {}", kind, *sent - *answered, *sent));
  }
  if (!losses.empty()) return {"ping", failed, join(losses)};
  if (summed.size() < kinds.size() || output.status != 0) return {"ping", not_run, host::describe(output)};
  return {"ping", passed};
}

}  // namespace podwave::adapters::amd
