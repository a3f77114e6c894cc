#include <algorithm>

#include <catch2/catch.hpp>

#include "orchestrator/gates/judge.hpp"
#include "tests/adapters/rig.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Catch::Contains;
using emulator::Defect;
using Kind = Verdict::Kind;

}  // namespace

TEST_CASE("the state of the GPUs is read under jobs with no intent") {
  Rig rig;
  const Success measured = rig.succeed(rig.action("compute.before", "c1"));
  CHECK(rig.judged(Gate::before, measured).detail == "4 GPUs healthy, 0 tests passed");
  CHECK(rig.intents.empty());
}

TEST_CASE_METHOD(DrainedRig, "a sound tray is healthy, and what the tools printed is kept") {
  const Success measured = survive(action("compute.health", "c1"), "setsid");
  CHECK(judged(Gate::health, measured).detail == "4 GPUs healthy, 3 tests passed");
  CHECK_THAT(measured.output, Contains("dcgmi diag -r 2 -j\n{") && Contains("$ nvidia-smi --query-gpu") &&
                                  Contains("$ sudo -n dmesg") && Contains("ue_count:0"));
  CHECK(count(Effect::load) == 1);
  CHECK(violations() == none);
}

TEST_CASE("a dead GPU fails the health gate, and worn memory shows in its figures") {
  DrainedRig dead{with_defect("c1", Defect::dead_gpu)};
  CHECK(dead.judged(Gate::health, dead.succeed(dead.action("compute.health", "c1"))).fault == "GPUs missing");

  DrainedRig worn{with_defect("c1", Defect::worn_memory)};
  const Verdict verdict = worn.judged(Gate::health, worn.succeed(worn.action("compute.health", "c1")));
  CHECK(std::ranges::any_of(verdict.figures,
                            [](const Figure& one) { return one.name.ends_with(".remapped_rows") && one.value > 0; }));
}

TEST_CASE("a driver that lacks a field is asked again, and is undecided only if the field is essential") {
  const auto [field, kind] = GENERATE(
      table<std::string, Kind>({{"gpu_recovery_action", Kind::pass}, {"remapped_rows.pending", Kind::undecided}}));
  Rig rig;
  rig.answer_commands(field, {2, "Field \"" + field + "\" is not a valid field to query.\n\n"});
  CHECK(rig.judged(Gate::before, rig.succeed(rig.action("compute.before", "c1"))).kind == kind);
}

TEST_CASE("a host with no EDAC is undecided, unless the profile says that it has none") {
  Rig rig;
  rig.answer_commands("edac", {2, "", "grep: No such file or directory"});
  const Action state = rig.action("compute.before", "c1");
  CHECK(rig.judged(Gate::before, rig.succeed(state)).kind == Kind::undecided);
  const Verdict waived = rig.judged(Gate::before, rig.succeed(rig.with(state, "host_memory", "none")));
  CHECK(waived.kind == Kind::pass);
  CHECK_THAT(waived.detail, Contains("unchecked"));
  CHECK_THAT(rig.fail(rig.with(state, "host_memory", "no")).message, Contains("edac or none"));
}

TEST_CASE("only the Xids of the kernel's log are kept, and a log that cannot be read is undecided") {
  Rig rig;
  rig.answer_commands("dmesg", {0, "[ 1.0] audit: user=ann\n[ 9.1] NVRM: Xid (PCI:0008:01:00): 119, GSP timeout\n"});
  const Success measured = rig.succeed(rig.action("compute.before", "c1"));
  CHECK(rig.judged(Gate::before, measured).fault == "Xid 119");
  CHECK_THAT(measured.output, Contains("GSP timeout") && !Contains("user=ann"));
  rig.answer_commands("dmesg", {1, "", "dmesg: read kernel buffer failed"});
  CHECK(rig.judged(Gate::before, rig.succeed(rig.action("compute.before", "c1"))).kind == Kind::undecided);
}

TEST_CASE_METHOD(DrainedRig, "a diagnostic whose output makes no sense may be tried again") {
  shell.edit = [](const std::string& /*command*/, io::CommandResult& result) {
    if (result->out.find("DCGM") != std::string::npos) result->out = "0\ngarbage";
  };
  const Failure failure = fail(action("compute.health", "c1"));
  CHECK(failure.kind == Failure::Kind::passing);
  CHECK_THAT(failure.message, Contains("garbage"));
}

TEST_CASE("a weak link slows the pod-wide test, and is named by its GPU and port") {
  DrainedRig rig{with_defect("c2", Defect::weak_link)};
  const auto read = [&](const char* tray, Marks earlier = {}) {
    return rig.judged(Gate::links, rig.succeed(rig.action("compute.links", tray)), std::move(earlier));
  };
  const std::size_t intents = rig.intents.size();
  const Verdict sound = read("c1");
  const Verdict weak = read("c2");
  CHECK(weak.detail == "GPU 2 port 7 runs at 26.562 GB/s, not 53.125");
  CHECK(rig.intents.size() == intents);

  CHECK(rig.judged(Gate::links, rig.succeed(rig.action("pod.bandwidth"))).fault == "low bandwidth");
  CHECK_THAT(read("c1", sound.marks).detail, Contains("no counter climbed"));
  CHECK_THAT(read("c2", weak.marks).detail,
             Contains("GPU 2 port 7: errors climbed") && Contains("GPU 2 port 7: recoveries climbed"));
  CHECK(rig.violations() == none);
}

TEST_CASE("links whose counters cannot be read are undecided") {
  Rig rig;
  rig.answer_commands("nvlink -e", {3, "Not supported\n"});
  const Success measured = rig.succeed(rig.action("compute.links", "c1"));
  CHECK(rig.judged(Gate::links, measured).kind == Kind::undecided);
  CHECK_THAT(measured.output, Contains("Not supported\n[exit 3]"));
}

TEST_CASE_METHOD(DrainedRig, "the pod-wide test runs once whatever befalls the request, on every compute tray") {
  const Success measured = survive(action("pod.bandwidth"), "setsid");
  const Verdict verdict = judged(Gate::links, measured);
  CHECK(verdict.kind == Kind::pass);
  CHECK(verdict.marks.contains(bandwidth_mark));
  CHECK_THAT(measured.output, Contains("-np 8 -H c1:4,c2:4 all_reduce_perf"));
  CHECK(std::ranges::count_if(effects,
                              [](const auto& one) { return one.kind == Effect::load && one.device == "c1"; }) == 1);
  CHECK(violations() == none);
}

TEST_CASE_METHOD(DrainedRig, "a pod-wide test of other trays is waited for, and does not count") {
  Action test = kill(action("pod.bandwidth"), 10s);
  test.members = {id("c2")};
  const Instant began = now();
  const Failure failure = fail(test);
  CHECK(failure.kind == Failure::Kind::passing);
  CHECK_THAT(failure.message, Contains("trays have changed"));
  CHECK(now() - began > 2min);
}

TEST_CASE_METHOD(DrainedRig, "a site's launcher is filled in word by word, and is undecided if it is missing") {
  const Success measured =
      succeed(with(action("pod.bandwidth"), "launcher", "srun -N{nodes} -w {hosts} -n {gpus_per_node};x"));
  CHECK_THAT(measured.output, Contains("srun -N2 -w c1,c2 -n '4;x' all_reduce_perf"));
  const Verdict verdict = judged(Gate::links, measured);
  CHECK(verdict.kind == Kind::undecided);
  CHECK_THAT(verdict.detail, Contains("srun"));

  CHECK_THAT(fail(with(action("pod.bandwidth"), "launcher", "mpirun -np {ranks}")).message, Contains("{ranks}"));
  CHECK(fail(with(action("pod.bandwidth"), "test", " ")).kind == Failure::Kind::refused);
}

}  // namespace podwave::test
