#include "adapters/pensando/output.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/access/json.hpp"
#include "adapters/access/parsing.hpp"
#include "adapters/access/versions.hpp"
#include "adapters/host/shell.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::pensando {
namespace {

/// What stands before and after a line's first colon.
std::pair<std::string_view, std::string_view> labelled(std::string_view line) {
  const std::size_t colon = line.find(':');
  if (colon == std::string_view::npos) return {};
  return {trim(line.substr(0, colon)), trim(line.substr(colon + 1))};
}

/// A document that comes with errors may leave cards out.
Result<Json, std::string> list_of_cards(const io::CommandOutput& output) {
  const std::string_view text = output.out;
  const std::size_t begin = std::min(text.find('{'), text.size());
  const std::size_t end = std::max(begin, text.rfind('}') + 1);
  const io::CommandOutput around{output.status, fmt::format("{}\n{}", text.substr(0, begin), text.substr(end)),
                                 output.err};
  if (std::string complaint = complaint_in(around); !complaint.empty()) return complaint;
  const Json list = Json::parse(text.substr(begin, end - begin))["nic"];
  if (!list.is_array()) return fmt::format("it printed no list of cards ({})", host::describe(output));
  return list;
}

}  // namespace

std::string plain_version(std::string_view version) {
  version = trim(version);
  const auto parts = split(version, '.');
  const auto is_letter = [](char letter) { return letter >= 'A' && letter <= 'z'; };
  if (parts.size() != 5 || parts[3].size() != 1 || !is_letter(parts[3].front())) return std::string{version};
  return fmt::format("{}.{}.{}-{}-{}", parts[0], parts[1], parts[2], parts[3], parts[4]);
}

std::string complaint_in(const io::CommandOutput& output) {
  for (const std::string* text : {&output.err, &output.out}) {
    for (const std::string_view line : split(*text, '\n')) {
      const std::string lower = lower_case(line);
      const auto is_said = [&](std::string_view word) { return contains(lower, word); };
      if (std::ranges::any_of(words("error", "failed", "invalid"), is_said)) return printable(trim(line), 300);
    }
  }
  return output.status == 0 ? "" : host::describe(output);
}

Result<std::vector<Card>, std::string> parse_cards(const io::CommandOutput& output) {
  const auto list = list_of_cards(output);
  if (!list) return list.error();
  std::vector<Card> cards;
  for (const Json& item : list->items()) {
    Card card{.id = std::string{item["id"].text()},
              .address = std::string{item["pcie_bdf"].text()},
              .product = printable(item["product_name"].text(), 100),
              .sku = printable(item["sku"].text(), 100),
              .version = plain_version(known_version(item["firmware_version"].text()).value_or("")),
              .is_pending = item["current_firmware_partition"].text() != item["next_boot_firmware_partition"].text()};
    // An empty id after `-c` could stand for every card.
    if (!is_made_of(card.id, "-") || card.id.starts_with('-') || !is_made_of(card.address, ":.")) {
      return fmt::format("it lists a card with no usable id or address: {}", printable(item.serialized(), 200));
    }
    cards.push_back(std::move(card));
  }
  return cards;
}

Result<std::map<std::string, bool>, std::string> parse_ports(const io::CommandOutput& output) {
  const auto list = list_of_cards(output);
  if (!list) return list.error();
  std::map<std::string, bool> ports;
  for (const Json& card : list->items()) {
    for (const Json& port : card["port"].items()) {
      ports[printable(port["spec"]["name"].text(), 100)] =
          equal_ignoring_case(port["status"]["operational_status"].text(), "up");
    }
  }
  return ports;
}

std::string parse_tools_version(std::string_view text) {
  for (const std::string_view line : split(text, '\n')) {
    const auto [label, value] = labelled(line);
    if (label == "nicctl") return plain_version(known_version(value).value_or(""));
  }
  return {};
}

std::map<std::string, std::string> parse_qos(std::string_view text) {
  std::map<std::string, std::string> settings;
  std::string card;
  for (const std::string_view line : split(text, '\n')) {
    const auto [label, value] = labelled(line);
    if (label == "NIC") card = value.substr(0, value.find(' '));
    if (std::ranges::count(words("Classification type", "PFC priority bitmap", "PFC no-drop priorities"), label) == 0) {
      continue;
    }
    std::string& all = settings[card];
    all += printable(fmt::format("{}{} {}", all.empty() ? "" : "; ", label, value.empty() ? "none" : value), 100);
  }
  return settings;
}

}  // namespace podwave::adapters::pensando
