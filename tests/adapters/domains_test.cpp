// What trays say of their GPUs and their scale-up domain.
#include <catch2/catch.hpp>

#include "adapters/access/parsing.hpp"
#include "adapters/access/versions.hpp"
#include "adapters/emulator/amd/instinct.hpp"
#include "tests/adapters/rig.hpp"

namespace podwave::test {
namespace {

using adapters::contains;
using emulator::Model;

TEST_CASE("domains: only a UUID that is set names one") {
  CHECK(adapters::known_domain(" 5DDD19B0-c9cd-49cc-b55a-ea08459ed150\n") == "5ddd19b0-c9cd-49cc-b55a-ea08459ed150");
  for (const char* text : {"", "N/A", "[N/A]", "00000000-0000-0000-0000-000000000000",
                           "99999999-9999-9999-9999-999999999999", "[Requested functionality is missing]"}) {
    CHECK(adapters::known_domain(text).empty());
  }
}

TEST_CASE("domains: the trays of a rack name one, and a server none") {
  const auto [model, gpus, is_rack] = GENERATE(table<Model, int, bool>({{Model::gb200_nvl72, 4, true},
                                                                        {Model::gb200_catalina, 2, true},
                                                                        {Model::helios, 4, true},
                                                                        {Model::hgx_h100, 8, false},
                                                                        {Model::mi355x_ubb, 8, false}}));
  INFO(name_of(model));
  Rig rig{RigSpec{.model = model}};
  const Observation seen = rig.scan("c1");
  CHECK(seen.gpus == gpus);
  CHECK(seen.domain.empty() != is_rack);
  if (is_rack) CHECK(rig.scan("c2").domain == seen.domain);
  CHECK(seen.domain_gpus.value_or(0) == (model == Model::helios ? 8 : 0));
}

TEST_CASE_METHOD(DrainedRig, "domains: a tray names none while its fabric is down") {
  succeed(action("switch.restart", "s1"));
  const Observation seen = scan("c1");
  CHECK(seen.gpus == 4);
  CHECK(seen.domain.empty());
}

TEST_CASE_METHOD(Rig, "domains: a scan asks for them, and a visit's inventory does not") {
  const auto asked = [&] {
    return std::ranges::count_if(shell.requests, [](const auto& one) { return contains(one, "nvidia-smi"); });
  };
  succeed(action("compute.versions", "c1"));
  CHECK(asked() == 0);
  CHECK_FALSE(scan("c1").domain.empty());
  CHECK(asked() == 1);
}

TEST_CASE_METHOD(Rig, "domains: a driver that is too old to know them still counts its GPUs") {
  shell.instead = [](const std::string& command) -> std::optional<io::CommandResult> {
    if (!contains(command, "clusterUuid")) return std::nullopt;
    return io::CommandOutput{.status = 2, .out = "Field \"fabric.clusterUuid\" is not a valid field to query.\n"};
  };
  const Observation seen = scan("c1");
  CHECK(seen.gpus == 4);
  CHECK(seen.domain.empty());
}

TEST_CASE("domains: a tool that is missing or hangs leaves the read whole") {
  Rig rig{RigSpec{.model = GENERATE(Model::gb200_nvl72, Model::helios)}};
  const int status = GENERATE(124, 127);
  rig.shell.instead = [&](const std::string& command) -> std::optional<io::CommandResult> {
    if (!contains(command, "nvidia-smi") && !contains(command, "amd-smi list") && !contains(command, "amd-smi fabric"))
      return std::nullopt;
    return io::CommandOutput{.status = status};
  };
  const Observation seen = rig.scan("c1");
  CHECK(seen.state == Observation::State::read);
  CHECK_FALSE(seen.gpus);
  CHECK(seen.domain.empty());
}

TEST_CASE("domains: an amd-smi without `fabric` says nothing, and partitions are not GPUs") {
  Rig rig{RigSpec{.model = Model::helios, .oddities = emulator::Oddities::of(emulator::InstinctQuirk::smi_of_2024)}};
  rig.shell.instead = [](const std::string& command) -> std::optional<io::CommandResult> {
    if (!contains(command, "amd-smi list")) return std::nullopt;
    return io::CommandOutput{.out = R"([{"gpu": 0, "bdf": "0000:05:00.0"}, {"gpu": 1, "bdf": "0000:05:00.1"},
                                        {"gpu": 2, "bdf": "0000:15:00.0"}])"};
  };
  const Observation seen = rig.scan("c1");
  CHECK(seen.state == Observation::State::read);
  CHECK(seen.gpus == 2);
  CHECK(seen.domain.empty());
}

}  // namespace
}  // namespace podwave::test
