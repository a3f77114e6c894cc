#include <catch2/catch.hpp>

#include "adapters/emulator/devices/mellanox/mellanox_cards.hpp"
#include "adapters/mellanox/burn.hpp"
#include "adapters/mellanox/cards.hpp"
#include "tests/adapters/rig.hpp"
#include "tests/support/process.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Catch::Matchers::Contains;
using emulator::CardQuirk;
using enum Rig::Generation;
using enum Rig::Effect;
using FailureKind = Failure::Kind;

constexpr const char* nic = "compute.nic";
constexpr const char* first_card = "ConnectX/MT_0000001121/0000:03:00.0";

struct CardRig : DrainedRig {
  template <class... Quirks>
  explicit CardRig(Quirks... quirks)
      : DrainedRig(RigSpec{.trays = 1, .switches = 1, .oddities = emulator::Oddities::of(quirks...)}) {}

  Action burn() { return action("compute.nic", "c1", nic); }
  Traits cards(const char* step) {
    return std::get<ConfigurationMeasurement>(succeed(action(step, "c1")).measurement).values;
  }
};

}  // namespace

TEST_CASE("NICs: the real shell asks flint once for each card that mst lists") {
  const ScratchFolder tools;
  write_file(tools / "mst", R"(#!/bin/sh
cat <<END
MST modules:
------------
    MST PCI module is not loaded
PCI devices:
------------
DEVICE_TYPE             MST                           PCI       RDMA            NET           NUMA
BlueField3(rev:1)       /dev/mst/mt41692_pciconf0.1   83:00.1   mlx5_1          net-ens1f1np1 0

BlueField3(rev:1)       /dev/mst/mt41692_pciconf0     83:00.0   mlx5_0          net-ens1f0np0 0
ConnectX8(rev:0)        NA       0002:03:00.0   mlx5_2
GB100(rev:0)            /dev/mst/mt10496_pciconf0     0008:01:00.0
END
)");
  write_file(tools / "flint", R"(#!/bin/sh
read -r stolen
[ "$2" = 83:00.0 ] && { echo "-E- Cannot open Device: $2. No such file"; exit 1; }
printf 'FW Version:            40.47.2526\nFW Version(Running):   40.46.3048\nBase GUID:             N/A    8\n'
printf 'PSID:                  MT_0000001167\nOrig PSID:             N/A\n'
)");
  for (const char* tool : {"mst", "flint"})
    std::filesystem::permissions(tools / tool, std::filesystem::perms::owner_all);
  const std::string command = "PATH=\"$0:$PATH\" " + adapters::mellanox::cards_command();
  const Finished ran = Process({"/bin/sh", "-c", command, (tools / ".").string()}).wait();

  const auto cards = adapters::mellanox::parse_cards({ran.status, ran.out, ran.err});
  CHECK(cards.trouble.empty());
  REQUIRE(cards.list.size() == 2);
  CHECK(cards.list[0].id() == "BlueField/unknown/0000:83:00.0");
  CHECK_THAT(cards.list[0].firmware.error, Contains("Cannot open Device"));
  CHECK(cards.list[1].id() == "ConnectX/MT_0000001167/0002:03:00.0");
  CHECK(cards.list[1].firmware.version == "40.47.2526");
  CHECK(cards.list[1].firmware.running == "40.46.3048");
}

TEST_CASE("NICs: flint's exit codes and last words decide what a failed burn means") {
  const auto [status, said, kind] = GENERATE(table<int, std::string, FailureKind>({
      {1, "-E- Burning FS4 image failed: MCC error", FailureKind::passing},
      {1, "-E- Burning FS4 image failed: FW burn rejected: Internal error 2", FailureKind::passing},
      {1, "-E- Burning FS4 image failed: The component is not signed", FailureKind::rejected},
      {1, "-E- PSID mismatch. Device PSID (A) differs from image PSID (B).", FailureKind::rejected},
      {2, "-E- Failed to query Device", FailureKind::passing},
      {7, "Aborted by user", FailureKind::rejected},
      {8, "", FailureKind::passing},
      {127, "sh: flint: not found", FailureKind::refused},
  }));
  const Failure failure = adapters::mellanox::explain_burn(status, " 12%\r" + said);
  CHECK(failure.kind == kind);
  CHECK_THAT(failure.message, Contains("exit " + std::to_string(status)) && Contains(said));
}

TEST_CASE("NICs: a card on two buses is listed and burnt once, and runs its image only after the cycle") {
  CardRig rig{CardQuirk::two_buses};
  const Observation seen = rig.scan("c1");
  CHECK(entries_matching("ConnectX/*", seen.inventory).size() == 4);
  CHECK(entries_matching("BlueField/*", seen.inventory).size() == 1);
  CHECK(seen.obstacles.empty());

  const Instant began = rig.now();
  rig.succeed(rig.burn());
  CHECK(rig.now() - began < 4min + 20s);
  CHECK(rig.scan("c1").inventory.at(first_card) == "28.46.3048");
  CHECK(rig.succeed(rig.burn()).note == "already burnt");
  rig.succeed(rig.action("compute.nic", "c1", "compute.dpu"));
  rig.activate("c1");
  for (const char* component : {nic, "compute.dpu"}) {
    CHECK(rig.target(new_release, component).is_met_by(rig.scan("c1").inventory));
    CHECK(rig.truth("c1").flashes[component] == 1);
  }
  CHECK(rig.violations() == none);
}

TEST_CASE("NICs: the image is copied under jobs, and not again for the burn") {
  Rig rig{RigSpec{.trays = 1, .switches = 1}};
  rig.succeed(rig.action("compute.nic_copy", "c1", nic));
  CHECK(rig.count(flash) == 0);
  rig.succeed(rig.action("scheduler.drain"));
  rig.intents.clear();
  rig.succeed(rig.action("compute.nic", "c1", nic));
  REQUIRE(rig.intents.size() == 1);
  CHECK_THAT(rig.intents[0].effect, Catch::StartsWith("burn") && Contains("4 cards"));
  CHECK(rig.violations() == none);
}

TEST_CASE("NICs: cards are burnt once whatever befalls the request") {
  CardRig rig;
  rig.succeed(rig.action("compute.nic_copy", "c1", nic));
  rig.survive(rig.burn(), "setsid");
  CHECK(rig.count(flash) == 1);
  CHECK(rig.truth("c1").flashes[nic] == 1);
  CHECK(rig.violations() == none);
}

TEST_CASE("NICs: a shutdown waits for a burn that nobody watches") {
  CardRig rig;
  rig.succeed(rig.action("compute.nic_copy", "c1", nic));
  rig.kill(rig.burn(), 30s);
  rig.activate("c1");
  CHECK(rig.runs("c1", nic, new_release));
  CHECK(rig.violations() == none);
}

TEST_CASE("NICs: each PSID of a tray gets its own image") {
  CardRig rig{CardQuirk::two_psids};
  rig.succeed(rig.burn());
  Action second = rig.burn();
  second.target = &rig.target(new_release, nic, 1);
  rig.succeed(second);
  CHECK_THAT(rig.intents.back().effect, Contains("DEL0000000036.bin on 2 cards"));
  rig.activate("c1");
  for (const std::size_t variant : {0U, 1U}) {
    CHECK(rig.target(new_release, nic, variant).is_met_by(rig.scan("c1").inventory));
  }
  CHECK(rig.violations() == none);
}

TEST_CASE("NICs: an image that does not fit every card is rejected before any burn") {
  const std::string step = GENERATE("compute.nic_copy", "compute.nic");
  CardRig rig{CardQuirk::two_psids};
  Target& target = rig.target(new_release, nic);
  std::string cause;
  SECTION("one image for two PSIDs") {
    target.expect.front().pattern = "ConnectX/*";
    cause = "is for PSID MT_0000001121, and the card at 0000:0b:00.0 has DEL0000000036";
  }
  SECTION("another version") {
    target.image = rig.target(old_release, nic).image;
    cause = "holds version 28.46.3048, and the release says 28.47.2526";
  }
  SECTION("no such image") {
    target.image = rig.target(new_release, "switch.cpld").image;
    cause = "is no firmware image";
  }
  const Failure failure = rig.fail(rig.action(step, "c1", nic));
  CHECK(failure.kind == FailureKind::rejected);
  CHECK_THAT(failure.message, Contains(cause));
  CHECK(rig.count(flash) == 0);
}

TEST_CASE("NICs: a rollback undoes an image that is pending or running, and leaves an untouched card alone") {
  CardRig rig;
  CHECK(rig.succeed(rig.back("compute.nic", "c1", nic)).note == "already burnt");
  rig.succeed(rig.burn());
  if (GENERATE(false, true)) rig.activate("c1");
  rig.succeed(rig.back("compute.nic", "c1", nic));
  rig.activate("c1");
  CHECK(rig.runs("c1", nic, old_release));
  CHECK(rig.violations() == none);
}

TEST_CASE("NICs: after a time-out only that card is burnt again, and a card's refusal is the image's fault") {
  CardRig slow{CardQuirk::burn_times_out};
  const Failure timeout = slow.fail(slow.burn());
  CHECK(timeout.kind == FailureKind::passing);
  CHECK_THAT(timeout.message, Contains("0000:03:00.0: flint timed out (exit 8)"));
  slow.succeed(slow.burn());
  CHECK_THAT(slow.intents.back().effect, Catch::EndsWith("on 1 card"));
  CHECK(slow.truth("c1").flashes[nic] == 1);

  CardRig strict{CardQuirk::refuses_images};
  const Failure refusal = strict.fail(strict.burn());
  CHECK(refusal.kind == FailureKind::rejected);
  CHECK_THAT(refusal.message, Contains("Invalid security version"));
}

TEST_CASE("NICs: a host without the tools, or with a mute card, is read all the same and shows an obstacle") {
  const auto [quirk, cause, components] = GENERATE(table<CardQuirk, std::string, std::size_t>({
      {CardQuirk::no_firmware_tools, "lacks mst or flint", 2},
      {CardQuirk::answers_no_query, "flint cannot query 0000:03:00.0", 1},
  }));
  CardRig rig{quirk};
  const Observation seen = rig.scan("c1");
  CHECK(seen.state == Observation::State::read);
  CHECK(seen.obstacles.size() == components);
  CHECK_THAT(seen.obstacles.at(nic), Contains(cause));
  CHECK_THAT(rig.fail(rig.burn()).message, Contains(cause));
  CHECK(rig.count(flash) == 0);
}

TEST_CASE("NICs: cards that cannot be listed are not counted as none") {
  CardRig rig{CardQuirk::no_firmware_tools};
  for (const char* step : {"compute.cards_before", "compute.cards"}) {
    CHECK_THAT(rig.fail(rig.action(step, "c1")).message, Contains("lacks mst or flint"));
  }
}

TEST_CASE("NICs: a card that a cycle loses is missed, and a second cycle can bring it back") {
  const CardQuirk quirk = GENERATE(CardQuirk::missing_once, CardQuirk::missing_for_good);
  CardRig rig{quirk};
  CHECK(rig.cards("compute.cards_before") == Traits{{"BlueField card 1", "present"}, {"ConnectX card 4", "present"}});
  rig.activate("c1");
  CHECK(rig.cards("compute.cards").at("ConnectX card 4") == "absent");
  rig.activate("c1");
  CHECK(rig.cards("compute.cards").at("ConnectX card 4") == (quirk == CardQuirk::missing_once ? "present" : "absent"));
}

TEST_CASE("NICs: a card that stays on its old image fails the read-back until one more cycle") {
  CardRig rig{CardQuirk::stays_old_once};
  rig.succeed(rig.burn());
  rig.activate("c1");
  CHECK(rig.target(new_release, nic).misses(rig.scan("c1").inventory).size() == 1);
  rig.activate("c1");
  CHECK(rig.target(new_release, nic).is_met_by(rig.scan("c1").inventory));
}

}  // namespace podwave::test
