#include <catch2/catch.hpp>

#include "orchestrator/gates/judge.hpp"
#include "tests/adapters/helios_network.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Catch::Contains;
using emulator::PensandoQuirk;
using enum Rig::Generation;
using enum Rig::Effect;

struct CardsRig : DrainedRig {
  explicit CardsRig(const RigSpec& layout = helios_network()) : DrainedRig(layout) {}
  explicit CardsRig(PensandoQuirk quirk) : CardsRig(helios_network_with("c1", quirk)) {}

  void install_tools() { succeed(action("compute.nic_tools", "c1", "compute.nic_tools")); }
  Action write() { return action("compute.nic", "c1", "compute.nic"); }
  Action reset() { return action("compute.nic_reset", "c1"); }
  void cycle_power() {
    for (const char* step : {"compute.shutdown", "compute.cycle", "compute.boot"}) succeed(action(step, "c1"));
  }
  Traits noted() {
    return std::get<ConfigurationMeasurement>(succeed(action("compute.nic_before", "c1")).measurement).values;
  }
  Verdict compared_with(Traits before) {
    const Success after = succeed(action("compute.nic_health", "c1"));
    return judge(Gate::health, after.measurement, {.configuration = std::move(before)});
  }
};

}  // namespace

TEST_CASE("nicctl's scan tells NICs from the DPU, in either spelling of a version") {
  CardsRig rig{GENERATE(PensandoQuirk::dotted_versions, PensandoQuirk::loses_qos)};
  const Observation seen = rig.scan("c1");
  CHECK(entries_matching("NIC/*", seen.inventory).size() == 12);
  CHECK(entries_matching("DPU/*", seen.inventory).size() == 1);
  for (const char* component : {"compute.nic_tools", "compute.nic", "compute.dpu"}) {
    CHECK(rig.target(old_release, component).is_met_by(seen.inventory));
    CHECK_FALSE(seen.obstacles.contains(component));
  }
}

TEST_CASE("nicctl takes a Pollara for a NIC although its ASIC is the DPU's") {
  CardsRig rig{RigSpec{.model = emulator::Model::mi355x_ubb}};
  CHECK(entries_matching("NIC/POLLARA-1Q400P/*", rig.scan("c1").inventory).size() == 8);
  rig.install_tools();
  rig.succeed(rig.write());
  rig.succeed(rig.reset());
  CHECK(rig.runs("c1", "compute.nic", new_release));
  CHECK(rig.violations() == none);
}

TEST_CASE("a host without nicctl is left alone, unless it has such cards") {
  CardsRig without{
      RigSpec{.model = emulator::Model::mi355x_ubb, .oddities = emulator::Oddities::of(PensandoQuirk::no_cards)}};
  const Observation seen = without.scan("c1");
  CHECK(seen.state == Observation::State::read);
  CHECK(lacks_cards("NIC/*", "compute.nic", seen));
  CHECK(without.compared_with(without.noted()).kind == Verdict::Kind::pass);
  CHECK_THAT(CardsRig{PensandoQuirk::no_tools}.scan("c1").obstacles.at("compute.nic"), Contains("nicctl is missing"));
}

TEST_CASE("nicctl's cards are not written by a pattern that fits none, or the DPU too") {
  const auto [products, cause] =
      GENERATE(table<std::string, std::string>({{"OTHER*", "matches no card"}, {"*", "another component too"}}));
  RigSpec spec = helios_network();
  spec.profile += "  compute: {components: {nic: {with: {products: '" + products + "'}}}}\n";
  CardsRig rig{spec};
  CHECK_THAT(rig.scan("c1").obstacles.at("compute.nic"), Contains(cause));
  rig.install_tools();
  rig.fail(rig.write());
  CHECK(rig.count(flash) == 0);
}

TEST_CASE("nicctl writes each NIC once whatever befalls the job, and never the DPU") {
  CardsRig rig;
  rig.install_tools();
  const std::string mishap = GENERATE("reply lost", "request lost", "killed before", "killed in it", "killed later");
  CAPTURE(mishap);
  std::optional<Action> write = rig.write();
  if (mishap == "reply lost") rig.lose_reply_to("update firmware");
  if (mishap == "request lost") rig.lose_request("update firmware");
  if (mishap == "killed before") write = die_at(rig, *write, 2, std::nullopt);
  if (mishap == "killed in it") write = die_at(rig, *write, 2, 1min);
  if (mishap == "killed later") write = die_at(rig, *write, 2, 30min);
  rig.succeed(write.value());
  CHECK(rig.count(flash) == 12);
  CHECK(rig.runs("c1", "compute.nic", old_release));
  rig.succeed(rig.reset());
  CHECK(rig.runs("c1", "compute.nic", new_release));
  CHECK(rig.runs("c1", "compute.dpu", old_release));
  CHECK(rig.succeed(rig.write()).note == "already running");
  CHECK(rig.truth("c1").flashes["compute.nic"] == 1);
  CHECK(rig.violations() == none);
}

TEST_CASE("nicctl resets each NIC once whatever befalls the job") {
  CardsRig rig;
  rig.install_tools();
  rig.succeed(rig.write());
  rig.survive(rig.reset(), "reset card");
  CHECK(rig.count(restart) == 12);
  CHECK(rig.violations() == none);
}

TEST_CASE("nicctl's firmware needs host tools of its version, in the spelling of a scan") {
  CardsRig rig;
  CHECK_THAT(readiness_of(rig, "c1", {"compute.nic"}).at(0), Contains("not nicctl 1.117.1-a-63"));
  CHECK(readiness_of(rig, "c1", {"compute.nic_tools", "compute.nic"}) == none);
  CHECK(rig.fail(rig.write()).kind == Failure::Kind::refused);
  Action after_bad_tools = rig.write();
  after_bad_tools.changes = {&rig.target(new_release, "compute.nic_tools")};
  CHECK(rig.fail(after_bad_tools).kind == Failure::Kind::rejected);
  CHECK(rig.count(flash) == 0);
  rig.target(new_release, "compute.nic").expect[0].versions = {"1.117.5.a.56"};
  CHECK_THAT(readiness_of(rig, "c1", {"compute.nic"}).at(0), Contains(R"(the version "1.117.5-a-56")"));
}

TEST_CASE("a write that nicctl fails with status 0 is noticed, and works when repeated") {
  const auto [quirk, cause] =
      GENERATE(table<PensandoQuirk, std::string>({{PensandoQuirk::error_with_success, "Flash write timed out"},
                                                  {PensandoQuirk::silent_failure, "nothing waiting"}}));
  CardsRig rig{quirk};
  rig.install_tools();
  const Failure failure = rig.fail(rig.write());
  CHECK(failure.kind == Failure::Kind::passing);
  CHECK_THAT(failure.message, Contains(cause));
  rig.succeed(rig.write());
  rig.cycle_power();
  CHECK(rig.runs("c1", "compute.nic", new_release));
  CHECK(rig.violations() == none);
}

TEST_CASE("an image that nicctl will not take is rejected") {
  CardsRig rig;
  rig.install_tools();
  rig.target(new_release, "compute.nic").image = rig.target(new_release, "compute.dpu").image;
  CHECK(rig.fail(rig.write()).kind == Failure::Kind::rejected);
}

TEST_CASE("a complaint of nicctl's that only mentions the image is no rejection") {
  CardsRig rig;
  rig.install_tools();
  const auto [status, said] = GENERATE(table<std::string, std::string>({
      {"1\n", "Error: invalid handle while reading /var/lib/podwave-images/fw.tar"},
      {"1\n", "Failed to write the image: the card is busy"},
      {"124\n", "Checking the image's signature"},
  }));
  rig.shell.edit = [status = status, said = said](const std::string& command, io::CommandResult& result) {
    if (command.starts_with("sudo -n flock") && result->status == 0) result = io::CommandOutput{0, status, said};
  };
  const Failure failure = rig.fail(rig.write());
  CHECK(failure.kind == Failure::Kind::passing);
  CHECK_THAT(failure.message, Contains(said));
}

TEST_CASE("nicctl's check fails a card that no longer lists its ports") {
  CardsRig rig;
  const Traits before = rig.noted();
  rig.shell.edit = [](const std::string& command, io::CommandResult& result) {
    if (command.find("show port") != std::string::npos) result->out = R"({"nic": [{"port": []}]})";
  };
  const Verdict verdict = rig.compared_with(before);
  CHECK(verdict.kind == Verdict::Kind::fail);
  CHECK_THAT(verdict.detail, Contains("the number of ports of card"));
}

TEST_CASE("nicctl's rollback overwrites firmware that waits in the other partition") {
  CardsRig rig;
  rig.install_tools();
  rig.succeed(rig.write());
  rig.succeed(rig.back("compute.nic_tools", "c1", "compute.nic_tools"));
  rig.succeed(rig.back("compute.nic", "c1", "compute.nic"));
  rig.cycle_power();
  CHECK(rig.runs("c1", "compute.nic", old_release));
  CHECK(rig.violations() == none);
}

TEST_CASE("a card that nicctl's reset takes off the bus is reported with the remedy") {
  CardsRig rig{PensandoQuirk::no_hot_plug};
  const Traits before = rig.noted();
  rig.install_tools();
  rig.succeed(rig.write());
  CHECK_THAT(rig.fail(rig.reset()).message, Contains("no longer listed") && Contains("hot-plug"));
  CHECK(rig.compared_with(before).kind == Verdict::Kind::fail);
}

TEST_CASE("nicctl's check fails a port that was up or a QoS setting that is lost, and nothing else") {
  const auto [quirk, cause] = GENERATE(table<PensandoQuirk, std::string>({
      {PensandoQuirk::loses_port, "port eth1/1 of card 0000:06:00.0"},
      {PensandoQuirk::loses_qos, "QoS of card"},
      {PensandoQuirk::mends_port, ""},
  }));
  CardsRig rig{quirk};
  const Traits before = rig.noted();
  CHECK(rig.compared_with(before).kind == Verdict::Kind::pass);
  rig.install_tools();
  rig.succeed(rig.write());
  rig.cycle_power();
  const Verdict verdict = rig.compared_with(before);
  CHECK(verdict.kind == (cause.empty() ? Verdict::Kind::pass : Verdict::Kind::fail));
  CHECK_THAT(verdict.detail, Contains(cause));
}

TEST_CASE("nicctl updates the DPU under jobs, and never resets it") {
  Rig serving{helios_network()};
  serving.succeed(serving.action("compute.nic", "c1", "compute.dpu"));
  CHECK(serving.runs("c1", "compute.dpu", new_release));
  CHECK(serving.count(flash) == 1);
  CHECK(serving.violations() == none);

  CardsRig rig{PensandoQuirk::dpu_needs_reset};
  CHECK_THAT(rig.fail(rig.action("compute.nic", "c1", "compute.dpu")).message, Contains("if it needs a reset"));
  rig.succeed(rig.reset());
  CHECK(rig.count(restart) == 0);
}

}  // namespace podwave::test
