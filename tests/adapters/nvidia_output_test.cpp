#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "adapters/loads/nccl.hpp"
#include "adapters/nvidia/dcgm.hpp"
#include "adapters/nvidia/nvlink.hpp"
#include "adapters/nvidia/smi.hpp"
#include "adapters/nvidia/xid.hpp"
#include "plans/base/files.hpp"
#include "plans/base/text.hpp"
#include "tests/support/skipping.hpp"

namespace podwave::adapters::nvidia {
namespace {

using adapters::loads::parse_nccl_test;
using Catch::Matchers::Contains;
using enum TestResult::Status;

/// What the command under this heading of the H100 capture printed.
std::optional<std::string> h100_section(const std::string& heading) {
  const auto file = test::capture_or_skip("nvidia/nvidia-smi/h100-590.48.01-capture.txt");
  if (!file) return std::nullopt;
  const std::string text = read_file(*file);
  const auto start = text.find("####\n", text.find("# " + heading)) + 5;
  return text.substr(start, text.find("\n####", start) - start);
}

constexpr std::string_view header =
    "index, ecc.errors.uncorrected.volatile.total, remapped_rows.failure, remapped_rows.pending, "
    "clocks_event_reasons.active, fabric.state, fabric.status\n";

HealthMeasurement state_of(std::string_view rows, int status = 0) {
  return parse_gpu_state({status, fmt::format("{}{}", header, rows)}).value();
}

std::string dcgm4(std::string_view memory_result) {
  return fmt::format(
      R"({{"DCGM Diagnostic": {{"test_categories": [
        {{"category": "Deployment", "tests": [{{"name": "software", "results": [{{"entity_id": 0, "status": "Pass"}}]}}]}},
        {{"category": "Hardware", "tests": [
          {{"name": "memory", "results": [{{"entity_id": 0, "status": "Pass"}}, {{"entity_id": 1, {}}}]}},
          {{"name": "eud", "results": [{{"entity_id": 0, "status": "Skip"}}]}}]}}]}}}})",
      memory_result);
}

constexpr std::string_view nccl_ranks =
    "# Using devices\n"
    "#  Rank  0 Group  0 Pid    855 on n1 device  0 [0008:01:00] NVIDIA GB300\n"
    "#  Rank  1 Group  0 Pid    856 on n2 device  0 [0008:01:00] NVIDIA GB300\n";

std::string nccl_run(std::string_view wrong, std::string_view summary) {
  return fmt::format(
      "{0}n1:855:855 [0] NCCL INFO Bootstrap : Using eth0\n"
      "#    size      count   type  redop  root   time  algbw  busbw #wrong   time  algbw  busbw #wrong\n"
      "#     (B) (elements)                       (us) (GB/s) (GB/s)          (us) (GB/s) (GB/s)\n"
      "  1048576     262144  float    sum    -1   52.4  20.00  20.00    {1}   52.4  20.00  20.00    {1}\n"
      "8589934592 2147483648 float    sum    -1   9336 920.00 920.00    {1}   9439 910.00 910.00    {1}\n"
      "# Out of bounds values : {2}\n# Avg bus bandwidth    : 467.5\n#\n",
      nccl_ranks, wrong, summary);
}

}  // namespace

TEST_CASE("a real H100 reads as healthy, idle and under load") {
  const auto [phase, watts] = GENERATE(std::pair{"idle", 69.85}, std::pair{"load", 631.95});
  const auto csv = h100_section(fmt::format("{} :: query-gpu", phase));
  if (!csv) return;
  const HealthMeasurement health = parse_gpu_state({0, *csv}).value();
  REQUIRE(health.gpus.size() == 1);
  CHECK(health.complaint.empty());
  CHECK(health.gpus[0].uncorrected_errors == 0);
  CHECK(health.gpus[0].row_remap_failed == false);
  CHECK(health.gpus[0].row_remap_pending == false);
  CHECK(health.gpus[0].throttled == false);
  CHECK(health.gpus[0].fabric_joined == true);
  CHECK(health.gpus[0].remapped_rows == 0);
  CHECK(health.gpus[0].lifetime_uncorrected_errors == 0);
  CHECK(health.gpus[0].needs_recovery == false);
  CHECK(parse_power_samples(*csv).at(0).at(0).watts == watts);
  const PowerSetting setting = parse_power_settings(*csv).at(0);
  CHECK(setting.limit == 700);
  CHECK(setting.least_limit == 200);
  CHECK(setting.slowed == 0);
}

TEST_CASE("a real driver knows every field that is asked for") {
  const auto help = h100_section("capabilities :: help-query-gpu");
  if (!help) return;
  for (const auto fields : {essential_fields, wear_fields, power_setting_fields, power_sample_fields}) {
    for (const std::string_view field : split(fields, ','))
      CHECK(help->find(fmt::format("\"{}\"", field)) != help->npos);
  }
}

TEST_CASE("rows under a second, different header are left out, and the earlier ones keep their columns") {
  const std::string usual = "index, power.draw [W], clocks_event_reasons.active\n";
  const std::string other =
      GENERATE(as<std::string>{}, "index, a, b, power.draw [W], clocks_event_reasons.active\n0, 1, 2, 3 W, 0x0\n",
               "power.draw [W], a, index\n5 W, 1, 0\n");
  const auto samples = parse_power_samples(usual + "0, 1200.00 W, 0x4\n" + other + usual + "0, 900.00 W, 0x0\n");
  REQUIRE(samples.size() == 1);
  REQUIRE(samples.at(0).size() == 2);
  CHECK(samples.at(0)[0].watts == 1200);
  CHECK(samples.at(0)[1].watts == 900);
}

TEST_CASE("a GPU's wear and its call for recovery are read, where the driver tells them") {
  const auto gpus = parse_gpu_state({0, fmt::format("index,{}\n0, 2, 3, 9, No, Reset\n1, 0, N/A, 0, Yes, None\n"
                                                    "2, 0, 0, N/A, No, [N/A]\n",
                                                    wear_fields)})
                        ->gpus;
  REQUIRE(gpus.size() == 3);
  CHECK((gpus[0].remapped_rows == 5 && gpus[0].lifetime_uncorrected_errors == 9 && gpus[0].needs_recovery == true));
  CHECK((!gpus[1].remapped_rows && gpus[1].needs_recovery == true));
  CHECK_FALSE((gpus[2].lifetime_uncorrected_errors || gpus[2].needs_recovery));
  CHECK(unknown_field({2, "Field \"gpu_recovery_action\" is not a valid field to query.\n\n"}).has_value());
  CHECK_FALSE(unknown_field({9, "NVIDIA-SMI has failed"}));
}

TEST_CASE("an Xid is serious if it calls for more than a job's restart") {
  const auto [words, is_serious] = GENERATE(table<std::string, bool>({
      {"79, pid=0, GPU has fallen off the bus.", true},
      {"48, pid=7, An uncorrectable double bit error", true},
      {"145, RLW_SRC_TRACK Fatal XC0 i0 Link 00", true},
      {"145, RLW_SRC_TRACK Nonfatal XC1 i0 Link 12", false},
      {"13, Graphics Exception", false},
      {"63, Row Remapper: New row marked", false},
  }));
  const auto faults =
      parse_xids(fmt::format("[ 1.0] NVRM: loading (PCI): 79\n[ 2.0] nvidia-nvswitch0: SXid (PCI:0000:05:00.0): 12028\n"
                             "[ 3.0] NVRM: Xid (PCI:0019:01:00): {}\n",
                             words));
  REQUIRE(faults.size() == 1);
  CHECK(faults[0].name == "Xid " + words.substr(0, words.find(',')));
  CHECK(faults[0].is_serious == is_serious);
}

TEST_CASE("link counters are read by Hopper's names and Blackwell's, and leave out traffic and corrections") {
  std::vector<GpuLinks> gpus{{0, {26.5}}, {1, {53.1, 0}}};
  const std::string kept = add_link_counters(
      "GPU 0: NVIDIA H100 (UUID: a)\n\t Link 0: Replay Errors: 2\n\t Link 0: Recovery Errors: 1\n"
      "\t Link 0: CRC Errors: 3\n\n"
      "GPU 1: NVIDIA GB300 (UUID: b)\n\t Link 0: Tx packets: 912\n\t Link 0: Rx Errors: 0\n"
      "\t Link 0: Link recovery successful events: 3\n\t Link 0: Link recovery failed events: 1\n"
      "\t Link 0: Total link recovery events: 4\n\t Link 0: Symbol Errors: 6\n\t Link 0: Symbol BER: 15e-255\n"
      "\t Link 0: FEC Errors - 0: 36140749276\n\t Link 1: <inactive>\n",
      gpus);
  CHECK((gpus[0].counters.at(0).errors == 5 && gpus[0].counters.at(0).recoveries == 1));
  REQUIRE(gpus[1].counters.size() == 2);
  CHECK((gpus[1].counters[0].errors == 6 && gpus[1].counters[0].recoveries == 4));
  CHECK_THAT(kept, Contains("GPU 1") && Contains("Symbol Errors: 6") && !Contains("Rx Errors") && !Contains("FEC"));
}

TEST_CASE("a GPU has no link counters unless each link that is up has both kinds") {
  const auto* second = GENERATE("", "Link 1: CRC Errors: 0\n", "Link 1: CRC Errors: N/A\nLink 1: Recovery Errors: 0\n",
                                "Link 1: New Errors: 0\nLink 1: Recovery Errors: 0\n");
  std::vector<GpuLinks> gpus{{0, {25, 25}}};
  add_link_counters(fmt::format("GPU 0: X\nLink 0: CRC Errors: 0\nLink 0: Recovery Errors: 0\n{}", second), gpus);
  CHECK(gpus[0].counters.empty());
}

TEST_CASE("the pod-wide figure is the bus bandwidth at the largest size") {
  const auto found = parse_nccl_test({0, nccl_run("0", "0 OK")});
  CHECK(found.test.status == passed);
  CHECK(found.gpus == 2);
  CHECK(found.gigabytes_per_second == 915);
}

TEST_CASE("a pod-wide test fails on what the GPUs did, and has not run for other causes") {
  const auto [status, out, verdict, detail] = GENERATE(table<int, std::string, TestResult::Status, std::string>({
      {1, nccl_run("12", "12 FAILED"), failed, "wrong results"},
      {0, nccl_run("1e+06", "0 OK"), failed, "wrong results"},
      {3, "n2: Test NCCL failure common.cu:392 'unhandled cuda error'\n", failed, "n2: Test NCCL"},
      {124, std::string{nccl_ranks}, failed, "hung"},
      {124, "", not_run, "exit 124"},
      {127, "timeout: failed to run command 'mpirun'", not_run, "mpirun"},
      {255, "ssh: connect to host n2 port 22: No route to host", not_run, "n2"},
      {0, std::string{nccl_ranks}, not_run, "exit 0"},
      {0, nccl_run("N/A", "0 OK"), not_run, "did not check"},
  }));
  const auto found = parse_nccl_test({status, out});
  CHECK(found.test.status == verdict);
  CHECK_THAT(found.test.detail, Contains(detail));
  CHECK_FALSE(found.gigabytes_per_second);
}

TEST_CASE("real H100 and A100 link states are read") {
  const auto h100 = h100_section("capabilities :: nvlink -s");
  const auto a100 = test::capture_or_skip("nvidia/nvidia-smi/a100-nvlink-status.txt");
  if (!h100 || !a100) return;
  REQUIRE(parse_link_states(*h100).size() == 1);
  CHECK(parse_link_states(*h100)[0].gigabytes_per_second == std::vector<double>(18, 26.562));
  const auto gpus = parse_link_states(read_file(*a100));
  REQUIRE(gpus.size() == 8);
  CHECK(gpus[7].index == 7);
  CHECK(gpus[7].gigabytes_per_second == std::vector<double>(12, 25));
}

TEST_CASE("a link that is inactive or left out has no speed") {
  const auto gpus = parse_link_states("GPU 2: X (UUID: y)\n\t Link 0: <inactive>\n\t Link 2: 53.125 GB/s\n");
  CHECK(gpus.at(0).gigabytes_per_second == std::vector<double>{0, 0, 53.125});
}

TEST_CASE("a GPU's faults are read, and what it does not know stays unknown") {
  const auto gpus = state_of(
                        "0, 3, Yes, Yes, 0x0000000000000048, Completed, Insufficient Resources\n"
                        "1, [N/A], N/A, , [Not Supported], N/A, N/A\n"
                        "2, 0, No, No, 0x0000000000000005, In Progress, N/A\n")
                        .gpus;
  REQUIRE(gpus.size() == 3);
  CHECK(gpus[0].uncorrected_errors == 3);
  CHECK((gpus[0].row_remap_failed == true && gpus[0].row_remap_pending == true && gpus[0].throttled == true));
  CHECK(gpus[0].fabric_joined == false);
  CHECK_FALSE((gpus[1].uncorrected_errors || gpus[1].row_remap_failed || gpus[1].throttled || gpus[1].fabric_joined));
  CHECK(gpus[2].throttled == false);
  CHECK(gpus[2].fabric_joined == false);
}

TEST_CASE("a lost GPU is left out, with the tool's words") {
  const auto* lost = GENERATE("Unable to determine the device handle for GPU1: GPU is lost\n",
                              "1, [GPU is lost], [GPU is lost], [GPU is lost], [GPU is lost], N/A, N/A\n");
  const auto health = state_of(fmt::format("0, 0, No, No, 0x1, Completed, Success\n{}", lost), 15);
  CHECK(health.gpus.size() == 1);
  CHECK_THAT(health.complaint, Contains("GPU is lost") && Contains("15"));
}

TEST_CASE("nvidia-smi's failure is a finding, and nonsense is not") {
  CHECK_THAT(parse_gpu_state({18, "Failed to initialize NVML: Driver/library version mismatch\n"})->complaint,
             Contains("mismatch"));
  CHECK_FALSE(parse_gpu_state({0, "Welcome!\n"}));
  CHECK_FALSE(parse_gpu_state({0, ""}));
}

TEST_CASE("power samples leave out repeated headings and a line that was cut short") {
  const auto gpus =
      parse_power_samples("index, power.draw [W]\n0, 1190.5 W\n1, [N/A]\nindex, power.draw [W]\n0, 1200 W\n0, 11");
  REQUIRE(gpus.at(0).size() == 2);
  CHECK((gpus.at(0)[0].watts == 1190.5 && gpus.at(0)[1].watts == 1200));
  CHECK_FALSE(gpus.at(1).at(0).watts);
}

TEST_CASE("the loaded driver is found in both of the module's spellings") {
  CHECK(parse_loaded_driver("NVRM version: NVIDIA UNIX Open Kernel Module for aarch64  580.126.20  Release Build\n"
                            "GCC version:  gcc version 13.3.0\n") == "580.126.20");
  CHECK(parse_loaded_driver("NVRM version: NVIDIA UNIX x86_64 Kernel Module  550.78  Sun Apr 14\n") == "550.78");
  CHECK_FALSE(parse_loaded_driver("GCC version:  gcc version 13.3.0\n"));
}

TEST_CASE("a DCGM 4 test is as bad as its worst GPU") {
  const auto [result, status] = GENERATE(table<std::string, TestResult::Status>({
      {R"("status": "Pass")", passed},
      {R"("status": "Pass", "warnings": [{"warning": "watch it", "error_severity": 1}])", passed},
      {R"("status": "Pass", "warnings": [{"warning": "cannot allocate", "error_severity": 4}])", failed},
      {R"("status": "Fail", "warnings": [{"warning": "bit flip"}])", failed},
      {R"("status": "Warn")", failed},
      {R"("status": "Skip")", not_run},
      {R"("status": "Not Run")", not_run},
  }));
  const auto tests = parse_dcgm({0, dcgm4(result)}, {"software", "memory"}).value();
  REQUIRE(tests.size() == 2);
  CHECK(tests[0].status == passed);
  CHECK(tests[1].status == status);
  CHECK(tests[1].detail.starts_with("GPU 1") == (status != passed));
}

TEST_CASE("DCGM 3's tests get DCGM 4's names") {
  const auto* report = R"({"DCGM GPU Diagnostic": {"test_categories": [
    {"category": "Deployment", "tests": [{"name": "Denylist", "results": [{"status": "Pass"}]},
      {"name": "Persistence Mode", "results": [{"status": "Fail", "warnings": [{"warnings": "it is off"}]}]}]},
    {"category": "Integration", "tests": [{"name": "PCIe", "results": [{"gpu_id": "0", "status": "Pass"}]}]},
    {"category": "Hardware", "tests": [{"name": "GPU Memory", "results": [{"gpu_id": "3", "status": "Skip"}]}]}]},
    "version": "3.3.9"})";
  const auto tests = parse_dcgm({226, report}, dcgm_tests_of("2").value()).value();
  REQUIRE(tests.size() == 3);
  CHECK((tests[0].name == "software" && tests[0].status == failed && tests[0].detail == "it is off"));
  CHECK((tests[1].name == "pcie" && tests[1].status == passed));
  CHECK((tests[2].name == "memory" && tests[2].status == not_run && tests[2].detail == "GPU 3: Skip"));
}

TEST_CASE("a test that DCGM was asked for and did not finish has not run") {
  const auto [status, out, detail] = GENERATE(table<int, std::string, std::string>({
      {0, dcgm4(R"("status": "Pass")"), "did not report"},
      {217, R"({"DCGM Diagnostic": {"runtime_error": "already running"}})", "already running"},
      {235, "Error: unable to establish a connection to the specified host", "unable to establish"},
      {127, "", "127"},
  }));
  const TestResult test = parse_dcgm({status, out}, {"pcie"}).value().back();
  CHECK(test.name == "pcie");
  CHECK(test.status == not_run);
  CHECK_THAT(test.detail, Contains(detail));
}

TEST_CASE("DCGM's exit status outweighs a report that is all passes") {
  CHECK(parse_dcgm({205, dcgm4(R"("status": "Pass")")}, {"memory"})->back().status == failed);
  CHECK(parse_dcgm({1, dcgm4(R"("status": "Pass")")}, {"memory"})->back().status == not_run);
  CHECK_FALSE(parse_dcgm({0, R"({"DCGM Diagnostic": {"test_cat)"}, {"memory"}));
}

TEST_CASE("DCGM is asked for a level or for names, and nothing else") {
  CHECK(dcgm_tests_of("nvbandwidth,pcie") == std::vector<std::string>{"nvbandwidth", "pcie"});
  CHECK_FALSE(dcgm_tests_of(GENERATE("", "0", "5", "pcie; reboot", "pcie,")));
}

}  // namespace podwave::adapters::nvidia
