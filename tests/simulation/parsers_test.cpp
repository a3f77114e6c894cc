#include <cstdlib>

#include <catch2/catch.hpp>
#include <fmt/core.h>
#include <rapidcheck.h>

#include "plans/base/text.hpp"
#include "plans/planner/plan_file.hpp"
#include "tests/cli/support/operator.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/simulation/simulation.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Samples = std::map<Parsers, std::vector<std::string>>;

/// One of each shape that the devices of a rollout give.
void add_answers(Samples& samples) {
  Setting setting{.policy =
                      "waves: [{name: all, up_to: 100%}]\nlimits: {out_of_service: 100%}\n"
                      "gates: {stress: {sustained: 1m, pulse: 1m}, interruptions: off}"};
  for (const std::string_view platform : enum_names(emulator::Model{}))
    setting.pods.push_back({std::string{platform}, 1, platform == "helios" ? 3 : 1, 2});
  setting.conditions.jobs = emulator::JobMix{0.5, 1, 1, 10min, 1h};
  Simulation simulation{setting};
  std::set<std::string> shapes;
  simulation.fate.overhears = [&](emulator::Service service, const std::string& text) {
    std::string shape = text.substr(0, 150);
    std::erase_if(shape, [](unsigned char letter) { return std::isxdigit(letter) != 0; });
    if (shapes.insert(shape).second)
      samples[service == emulator::Service::ssh ? Parsers::tools : Parsers::replies].push_back(text);
  };
  const RolloutId id = simulation.apply();
  simulation.run_to_rest(simulation.now() + 24h);

  auto columns = simulation.database().connection().query(
      "SELECT wish FROM requests UNION SELECT standings FROM rollouts UNION SELECT max(marks) FROM steps "
      "UNION SELECT max(figures) FROM verdicts UNION SELECT content FROM workload "
      "UNION SELECT max(configurations) FROM rollout_pods UNION SELECT max(entries) FROM inventories");
  for (std::string text; columns.next(text);) samples[Parsers::columns].push_back(text);

  Simulation small{{.pods = {{"redfish"}}}};
  samples[Parsers::plan] = {write_plan(*small.database().plan_of(small.apply()))};
  CHECK(simulation.database().rollout(id)->record.ended);
}

Samples gather_samples() {
  const LabOperator lab{"gb300-nvl72=1,helios=1"};
  Samples samples{
      {Parsers::fleet, {read_file(lab / "fleet.yaml")}},
      {Parsers::table,
       {"pod,platform,role,name,bmc,label.power\np1,redfish,compute,\"c[1-2]\",\"10.0.0.[1-2]\",east\n",
        "sep=;\r\nPod;Platform;Role;Name;BMC;Serial\r\np1;redfish;compute;c1;[fd00::1]:443;=\"007\"\r\n"}},
      {Parsers::policy,
       {read_file(lab / "policy.yaml"), read_file("examples/sprint-policy.yaml"),
        "format: 1\nwindows: [{days: mon-fri, from: '01:00', to: '07:00', zone: Europe/Oslo}]\n"}},
      {Parsers::release, {read_file(lab / "releases/new.yaml"), read_file(lab / "releases/old.yaml")}},
      {Parsers::package, {read_file(lab.new_image("compute.hmc"))}},
      {Parsers::topology,
       {"BlockName=b1 Nodes=c[01-18],d1\nBlockSizes=18\n", "SwitchName=s1 Nodes=c[1-2]\nSwitchName=top Switches=s1\n",
        "- topology: t\n  cluster_default: true\n  block: {blocks: [{block: b1, nodes: 'c[1-2]'}]}\n"}},
      {Parsers::interruptions, {"time,device,job\n2026-03-01T12:00:00Z,c1,77\n", "Node;Time\r\nc1;1772366400\r\n"}},
      {Parsers::hosts,
       {"Inst nvidia-driver [570.1-1] (580.2-1 cuda [amd64])\nRemv nvidia-old [1:570.1-1]\n",
        "Installing:\n kernel x86_64 5.14.0-503.el9 baseos 2.0 M\nRemoving:\n kmod x86_64 3:1-1 @cuda 1 k\n",
        "saved_entry=1>gnulinux-6.8.0-2\nset default=\"${saved_entry}\"\nmenuentry 'Linux' --id top {\n"
        "linux /vmlinuz-6.8.0-1 ro\n}\nsubmenu 'More' $menuentry_id_option 'more' {\n"
        "menuentry 'Two' $menuentry_id_option 'gnulinux-6.8.0-2' {\nlinux /boot/vmlinuz-6.8.0-2\n}\n}\n"}},
      {Parsers::netbox,
       {R"({"id":1,"name":"c1","serial":"7","role":{"slug":"compute"},"device_type":{"slug":"gb300"},"site":{"slug":"a"},)"
        R"("rack":{"id":2,"name":"r1"},"status":{"value":"active"},"oob_ip":{"address":"10.0.0.1/24"},"position":3.5})"}},
      {Parsers::kubeconfig,
       {"current-context: a\ncontexts: [{name: a, context: {cluster: b, user: c}}]\n"
        "clusters: [{name: b, cluster: {server: 'https://[fd00::1]:6443/k', certificate-authority-data: YWJj}}]\n"
        "users: [{name: c, user: {token: abc, exec: {apiVersion: client.authentication.k8s.io/v1, command: x}}}]\n"}},
      {Parsers::values, {"1h30m", "2026-03-01T12:00:00Z", "https://[fd00::1]:8443/a?b=c", "r[01-03,7]-c[1-2], d"}},
      {Parsers::replies,
       {R"({"status":"success","data":{"resultType":"matrix","result":[{"metric":{"a":"b"},"values":[[1.5,"2"]]}]}})",
        R"({"metadata":{"name":"a","creationTimestamp":"2026-03-01T12:00:00Z"},"spec":{"nodeName":"n","taints":[{}]},)"
        R"("status":{"allocatable":{"nvidia.com/gpu":"4"},"conditions":[{"type":"Ready","status":"True"}]}})"}}};
  for (const auto& entry : std::filesystem::directory_iterator{"plans/profiles"})
    samples[Parsers::profile].push_back(read_file(entry.path()));
  std::ranges::sort(samples[Parsers::profile]);
  add_answers(samples);
  return samples;
}

std::size_t pick(std::size_t count) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::size_t>(0, count));
}

std::string mangled(std::string text) {
  constexpr auto pieces = words("", "-1", "0", "99999999999999999999", "9223372036854775807", "1e999", "nan", "null",
                                "[", "]", "{}", "\"", "\n", ": ", ",", "|", "\xff", " ");
  for (std::size_t edits = 1 + pick(3); edits > 0; --edits) {
    const std::size_t at = pick(text.size() + 1);
    // Most often a number, whose edges are where parsers break.
    const std::size_t start = pick(2) == 0 ? at : std::min(text.find_first_of("0123456789", at), text.size());
    text.replace(start, pick(10) == 0 ? text.size() : pick(6), pieces.at(pick(pieces.size())));
  }
  return text;
}

TEST_CASE("a mangled file, output or reply is read or refused, and nothing else") {
  const Samples samples = gather_samples();
  REQUIRE(samples.size() == enum_names(Parsers{}).size());
  for (const auto& entry : samples) {
    CAPTURE(name_of(entry.first));
    for (std::size_t round = 0; round <= entry.second.size() / 20; ++round) {
      CHECK(rc::check([&] {
        const std::size_t sample = (round * 20 + pick(20)) % entry.second.size();
        feed(entry.first, mangled(entry.second[sample]));
      }));
    }
  }
}

TEST_CASE("the samples are written to $PODWAVE_CORPUS for scripts/fuzz", "[.corpus]") {
  const char* folder = std::getenv("PODWAVE_CORPUS");
  REQUIRE(folder != nullptr);
  for (const auto& [parsers, texts] : gather_samples()) {
    for (std::size_t number = 0; const std::string& text : texts)
      write_file(fmt::format("{}/{}/sample-{}", folder, name_of(parsers), number++), text);
  }
}

}  // namespace
}  // namespace podwave::test
