#include "adapters/mellanox/cards.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/access/versions.hpp"
#include "adapters/host/quoting.hpp"
#include "plans/base/letters.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::mellanox {
namespace {

constexpr int no_tools_status = 93;

/// "ConnectX7(rev:0)" is of the family "ConnectX".
std::string family_of(std::string_view device_type) {
  return std::string{device_type.substr(0, device_type.find_first_of("0123456789("))};
}

/// mst leaves the domain out on a host that has only one.
std::string with_domain(std::string_view address) {
  return fmt::format("{}{}", std::ranges::count(address, ':') == 1 ? "0000:" : "", address);
}

std::string version_in(std::string_view values) {
  values = trim(values);
  return known_version(values.substr(0, whitespace.span_before(values))).value_or("");
}

bool is_same_card(const Card& left, const Card& right) {
  return left.address == right.address || (!left.firmware.guid.empty() && left.firmware.guid == right.firmware.guid);
}

}  // namespace

Firmware parse_query(std::string_view output) {
  Firmware found;
  for (const std::string_view line : split(output, '\n')) {
    if (line.starts_with("-E-") && found.error.empty()) found.error = printable(trim(line), 300);
    const auto colon = line.find(':');
    if (colon == std::string_view::npos) continue;
    const std::string_view key = line.substr(0, colon);
    const std::string_view values = line.substr(colon + 1);
    if (key == "FW Version") found.version = version_in(values);
    if (key == "FW Version(Running)") found.running = version_in(values);
    if (key == "PSID" && is_made_of(version_in(values), "_-")) found.psid = version_in(values);
    if (key == "Base GUID") found.guid = version_in(values);
  }
  if (found.running.empty()) found.running = found.version;
  return found;
}

std::string Card::kind() const {
  return fmt::format("{}/{}", family, firmware.is_read() ? firmware.psid : "unknown");
}

std::string cards_command() {
  // Both tools work by PCI address without `mst start`, which would load kernel modules.
  return "sh -c " +
         host::quote(fmt::format("command -v mst >/dev/null && command -v flint >/dev/null || exit {}\n"
                                 "mst status -v | while read -r type node address rest; do\n"
                                 "case $type/$address in ConnectX*.0|BlueField*.0)\n"
                                 "echo \"@ $type $address\"; timeout 12 flint -d \"$address\" query </dev/null 2>&1;;\n"
                                 "esac; done; exit 0",
                                 no_tools_status));
}

Cards parse_cards(const io::CommandOutput& output) {
  Cards found;
  const std::string text = '\n' + output.out;
  for (auto start = text.find("\n@ "); start != std::string::npos;) {
    const auto end = text.find("\n@ ", start + 1);
    const std::string_view section = std::string_view{text}.substr(start, end - start);
    start = end;
    const auto heading = words_of(section.substr(0, section.find('\n', 1)));
    if (heading.size() < 3 || !is_made_of(heading[2], ":.")) continue;
    Card card{printable(family_of(heading[1]), 40), with_domain(heading[2]), parse_query(section)};
    if (!card.firmware.is_read() && card.firmware.error.empty()) card.firmware.error = "it gave no PSID and version";
    const auto is_twin = [&](const Card& other) { return is_same_card(card, other); };
    if (std::ranges::none_of(found.list, is_twin)) found.list.push_back(std::move(card));
  }
  if (output.status == no_tools_status) {
    found.trouble = "its host lacks mst or flint, which come with NVIDIA's firmware tools (mft)";
  } else if (output.status != 0 || (found.list.empty() && !trim(output.err).empty())) {
    found.trouble = fmt::format("its cards cannot be listed ({})", host::describe(output));
  }
  return found;
}

io::Task<Cards> read_cards(host::Shell& shell) {
  const io::CommandOutput output = co_await shell.run(shell.as_root(cards_command()));
  co_return parse_cards(output);
}

}  // namespace podwave::adapters::mellanox
