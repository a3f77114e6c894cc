#include <catch2/catch.hpp>

#include "adapters/pensando/output.hpp"
#include "adapters/sonic/output.hpp"
#include "plans/base/files.hpp"
#include "tests/support/skipping.hpp"

namespace podwave::test {
namespace {

namespace pensando = adapters::pensando;
namespace sonic = adapters::sonic;
using Catch::Contains;

}  // namespace

TEST_CASE("SONiC's captured outputs are read") {
  const auto folder = capture_or_skip("amd/sonic");
  if (!folder) return;
  const auto text = [&](const char* name) { return read_file(*folder / name, 1 << 20); };

  const sonic::Identity identity = sonic::parse_identity(text("show_version.txt"));
  CHECK(identity.version == "HEAD.32-21ea29a");
  CHECK(identity.serial == "MT1822K07815");
  CHECK(identity.sku == "Mellanox-SN2700");
  CHECK(identity.platform == "x86_64-mlnx_msn2700-r0");

  const auto images = sonic::parse_images(text("sonic_installer_list.txt"));
  REQUIRE(images);
  CHECK(sonic::version_in(images->current) == "202012.0-fb89c28c9");
  CHECK(images->next == "SONiC-OS-201911.0-2bec3004e");
  CHECK(images->available == std::vector{images->current, images->next});

  const Inventory firmware = sonic::parse_firmware(text("show_platform_firmware_status.txt"));
  CHECK(firmware.size() == 7);
  CHECK(firmware.at("ONIE") == "2020.11-5.2.0022-9600");
  CHECK(firmware.at("BIOS") == "0ACLH004_02.02.008_9600");
  CHECK(firmware.at("CPLD4") == "CPLD000167_REV0100");

  const sonic::Ports ports = sonic::parse_ports(text("show_interfaces_status.txt"));
  CHECK(ports.size() == 10);
  for (const auto& [name, state] : ports) {
    CHECK(state == (name == "Ethernet0" ? sonic::PortState::down : sonic::PortState::up));
  }

  const std::string log = text("sonic_installer_install.txt");
  CHECK(sonic::install_trouble(log).empty());
  CHECK_THAT(sonic::install_trouble(log.substr(0, log.find("migrating package"))), Contains("its end"));
}

TEST_CASE("SONiC's tables are read by their headings") {
  CHECK(sonic::parse_ports("  Interface    Admin         Type    Oper\n"
                           "-----------  -------  -----------  ------\n"
                           "  Ethernet0     down  QSFP or SFP    down\n"
                           "  Ethernet4       up                   up\n") ==
        sonic::Ports{{"Ethernet0", sonic::PortState::disabled}, {"Ethernet4", sonic::PortState::up}});
  CHECK(sonic::parse_ports("Interface  Speed\n---------  -----\nEthernet0  400G\n").empty());
  CHECK(sonic::parse_ports("Error: cannot connect to Redis\n").empty());
  CHECK(sonic::parse_firmware("Chassis  Module  Component  Version\n"
                              "-------  ------  ---------  -------\n"
                              "Box      N/A     BIOS       N/A\n"
                              "         Card 1  BIOS       1.2\n"
                              "                 CPLD       7\n") ==
        Inventory{{"BIOS", std::nullopt}, {"Card 1/BIOS", "1.2"}, {"Card 1/CPLD", "7"}});
  CHECK_FALSE(sonic::parse_images("Root privileges required for this operation\n"));
}

TEST_CASE("SONiC's installer is judged by its words, and not by its files' names") {
  CHECK(sonic::install_trouble("  inflating: /host/image-1/error.ko\nDone\n").empty());
  CHECK_THAT(sonic::install_trouble("tar: a: Cannot write: No space left on device\nDone\n"), Contains("No space"));
  CHECK_THAT(sonic::install_trouble("Failed to migrate packages: x\nDone\n"), Contains("migrate"));
}

TEST_CASE("nicctl's captured outputs are read") {
  const auto folder = capture_or_skip("amd/nicctl");
  if (!folder) return;
  const auto output = [&](const char* name) { return io::CommandOutput{.out = read_file(*folder / name, 1 << 20)}; };

  const auto cards = pensando::parse_cards(output("nicctl_show_card_j.json"));
  REQUIRE(cards);
  REQUIRE(cards->size() == 2);
  CHECK(cards->at(1).id == "42424650-4c32-3434-3530-304430000000");
  CHECK(cards->at(1).address == "0000:81:00.0");
  CHECK(cards->at(1).product == "POLLARA 1x400G QSFP112");
  CHECK(cards->at(1).sku == "POLLARA-1Q400P");
  CHECK(cards->at(1).version == "1.117.1-a-7");
  CHECK_FALSE(cards->at(1).is_pending);

  const auto ports = pensando::parse_ports(output("nicctl_show_port_card1_j.json"));
  REQUIRE(ports);
  CHECK(*ports == std::map<std::string, bool>{{"eth1/1", true}});
  // Its counters have "error" in their names, and it has no state.
  const auto counters = pensando::parse_ports(output("nicctl_show_port_statistics_j.json"));
  REQUIRE(counters);
  CHECK_FALSE(counters->empty());
  for (const auto& [name, is_up] : *counters) CHECK_FALSE(is_up);
}

TEST_CASE("nicctl's errors count whatever its exit status") {
  const std::string card =
      R"({"nic": [{"id": "a-1", "pcie_bdf": "0000:06:00.0", "firmware_version": "1.117.5.a.45"}]})";
  CHECK(pensando::parse_cards({.out = card})->front().version == "1.117.5-a-45");
  for (const io::CommandOutput& output :
       std::vector<io::CommandOutput>{{.out = "ERROR: Failed to get NIC\n" + card},
                                      {.out = card, .err = "Invalid card handle"},
                                      {.status = 124, .out = card},
                                      {.out = card.substr(0, 30)},
                                      {},
                                      {.out = R"({"nic": [{"id": "", "pcie_bdf": "0000:06:00.0"}]})"},
                                      {.out = R"({"nic": [{"id": "--all", "pcie_bdf": "0000:06:00.0"}]})"}}) {
    CHECK_FALSE(pensando::parse_cards(output));
  }
  CHECK(pensando::plain_version("25.08.4.004") == "25.08.4.004");
  CHECK(pensando::plain_version("1.2.3.4.5") == "1.2.3.4.5");
}

}  // namespace podwave::test
