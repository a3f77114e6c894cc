#include <catch2/catch.hpp>

#include "adapters/access/failed.hpp"
#include "adapters/access/parsing.hpp"
#include "adapters/amd/admission.hpp"
#include "adapters/amd/agfhc.hpp"
#include "adapters/amd/rvs.hpp"
#include "adapters/amd/stress.hpp"
#include "adapters/amd/versions.hpp"
#include "adapters/loads/nccl.hpp"
#include "tests/adapters/real_host.hpp"
#include "tests/support/process.hpp"
#include "tests/support/skipping.hpp"

namespace podwave::adapters::amd {
namespace {

using namespace std::chrono_literals;
using Catch::Contains;
using enum TestResult::Status;

std::optional<std::string> captured(const std::string& name) {
  const auto file = test::capture_or_skip("amd/" + name);
  return file ? std::optional{read_file(*file)} : std::nullopt;
}

TEST_CASE("amd output: real amd-smi text is read") {
  const auto facts = captured("amd-smi/static_mi300a_rocm6.txt");
  const auto ecc = captured("amd-smi/metric_ecc_rocm6.txt");
  const auto xgmi = captured("amd-smi/xgmi_8gpu_rocm6.txt");
  if (!facts || !ecc || !xgmi) return;
  const SmiReply gpus = parse_smi_text(*facts);
  CHECK(gpus.gpus.size() == 4);
  CHECK(gpus.of(0)["bus"]["bdf"].text() == "0000:01:00.0");
  CHECK(power_setting_of(0, gpus.of(0)).limit == 550);
  CHECK(power_setting_of(0, gpus.of(0)).least_limit == 0);
  CHECK(uncorrected_errors(parse_smi_text(*ecc).of(0)) == 0);
  CHECK(uncorrected_errors(
            parse_smi_text(replaced(*ecc, "TOTAL_DEFERRED_COUNT: 0", "TOTAL_DEFERRED_COUNT: 2")).of(0)) == 2);
  CHECK(parse_smi_text(*xgmi).gpus.size() == 8);
  CHECK(xgmi_gigabytes_per_second(parse_smi_text(*xgmi).of(7)) == 64);
}

TEST_CASE("amd output: real RVS runs are judged by their text") {
  const auto iet = captured("rvs/iet_stress_mi355x_rvs1.6.log");
  const auto gst = captured("rvs/gst_mi355x_rvs1.6.log");
  if (!iet || !gst) return;
  CHECK(parse_rvs({0, *iet}, 8)->status == passed);
  CHECK(parse_rvs({0, replaced(*iet, "1590] pass: TRUE", "1590] pass: FALSE")}, 8)->detail ==
        "its GPU 1590 missed the target");
  CHECK(parse_rvs({0, replaced(*iet, "| PASS", "| \x1b[31mFAIL\x1b[0m")}, 8)->status == failed);
  CHECK(parse_rvs({0, *iet, "RVS-ERROR [IET] hipError"}, 8)->status == failed);
  // The excerpt keeps the verdicts of four GPUs.
  CHECK(parse_rvs({0, *gst}, 4)->status == passed);
  CHECK(parse_rvs({0, *gst}, 8)->detail == "it judged 4 of 8 GPUs");
  CHECK(parse_rvs({0, replaced(*gst, "met: TRUE", "met: FALSE")}, 4)->status == failed);
}

TEST_CASE("amd output: AMD's samples of afmctl's ping are judged by their summaries") {
  const auto good = captured("afmctl/test_ping_pass.txt");
  const auto bad = captured("afmctl/test_ping_fail.txt");
  if (!good || !bad) return;
  CHECK(parse_ping({0, *good}).status == passed);
  CHECK(parse_ping({0, *bad}).status == failed);
  CHECK(parse_ping({0, *bad}).detail == "IFoE Request lost 3 of 9, IFoE Response lost 1 of 9, Non-IFoE lost 2 of 9");
  CHECK(parse_ping({0, good->substr(0, good->rfind("Non-IFoE"))}).status == not_run);
  CHECK(parse_ping({0, replaced(*good, "2/2", "0/0")}).status == not_run);
}

TEST_CASE("amd output: an RVS that did not work has not passed") {
  CHECK_FALSE(parse_rvs({0, "Action name :podwave\n"}, 4));
  CHECK(parse_rvs({1, "", "RVS-ERROR [CLI] bad file"}, 4)->status == not_run);
  CHECK(parse_rvs({124, "[RESULT] [1.0] [a] [GPU:: 1] Power(W) 9\n"}, 1)->status == not_run);
  CHECK_THROWS_WITH(rvs_configuration(1400, 1s, "target_power=0"), Contains("may not set target_power"));
  CHECK_THROWS_WITH(rvs_configuration(1400, 1s, "a=$(b)"), Contains("must be words such as"));
}

TEST_CASE("amd output: amd-smi's JSON is found in any envelope, and never in half a document") {
  const std::string text =
      GENERATE(R"([{"gpu":0},{"gpu":1}])", R"({"gpu_data":[{"gpu":0},{"gpu":1}]})",
               "WARNING: [render] {\"x\n\"}\n[{\"gpu\":0,\"a\":\"]\"}]\n[{\"gpu\":1}][{\"ai_nic\":0}]",
               R"({"xgmi_metric":[[{"gpu":0,"links":[{"gpu":5}]},{"gpu":1}]]})");
  CHECK(parse_smi({0, text}).gpus.size() == 2);
  CHECK(parse_smi({0, R"([{"gpu":0},{"gpu":1},{"gp)"}).gpus.empty());
  CHECK(parse_smi({0, R"(AmdSmiException: {"error":"no good","code":-2})"}).error == "no good");
  CHECK(parse_power_samples(R"([{"gpu":0,"power":{"socket_power":{"value":9}}}] [{"gpu":0,"power":{"socket_power":1)")
            .at(0)
            .size() == 1);
}

TEST_CASE("amd output: N/A is no value, wherever it stands") {
  const Json record = Json::parse(R"({"ecc":"N/A","throttle":{"prochot_accumulated":"N/A"},"limit":{"ppt0":"N/A"},
      "retired":"N/A","pending":{"page_address":1},"un_res":"No bad pages found.","ras":"N/A","link_status":["U","N/A"],
      "fw_list":[{"fw_id":"PLDM_BUNDLE","fw_version":"N/A"}]})");
  CHECK_FALSE(uncorrected_errors(record));
  CHECK_FALSE(is_throttled(record).has_value());
  CHECK_FALSE(time_throttled(record));
  CHECK_FALSE(power_setting_of(0, record).limit);
  CHECK_FALSE(xgmi_links(record));
  CHECK_FALSE(firmware_version(record, "PLDM_BUNDLE"));
  GpuState gpu;
  add_memory_wear(record, record, gpu);
  CHECK_FALSE(gpu.remapped_rows);
  CHECK(gpu.row_remap_pending == true);
  CHECK(gpu.row_remap_failed == false);
  CHECK_FALSE(gpu.needs_recovery.has_value());
}

TEST_CASE("amd output: fabric devices are held to each of AMD's rules") {
  const std::string sound = R"({"devices":[
      {"bdf":"0001:01:00.1","accelerator_id":0,"config_phase":"active","virtualization_mode":"bare-metal",
       "vpod_accelerators":[0,1,2,7],"num_network_ports":36},
      {"bdf":"0002:01:00.1","spec":{"accelerator_id":"1","config_phase":"ACTIVE","virtualization_mode":"BAREMETAL",
       "vpod_accelerators":"0-2, 7","capability":{"num_network_port":"36"}}}]})";
  const auto faults = [](const std::string& text) {
    return check_fabric_devices(parse_fabric_devices(text), {.count = 2, .links = 36}).detail;
  };
  CHECK(faults(sound).empty());
  CHECK(write_ranges(parse_fabric_devices(sound).at(0).vpod) == "0-2,7");
  const auto [from, to, fault] =
      GENERATE(table<std::string, std::string, std::string>({{"ACTIVE", "TENANT", "phase \"TENANT\""},
                                                             {"BAREMETAL", "sriov", "mode \"SRIOV\""},
                                                             {R"("1")", R"("0")", "no accelerator id of its own"},
                                                             {"0-2, 7", "0-2", "another vPod"},
                                                             {"0-2, 7", "0-99999999999", "no vPod"},
                                                             {R"("36")", R"("34")", "34 of 36 ports"},
                                                             {"0002:01:00.1", "; reboot", "1 of 2 devices"}}));
  CHECK_THAT(faults(replaced(sound, from, to)), Contains(fault));
}

TEST_CASE("amd output: the kernel's log counts only for the GPUs' own serious faults") {
  const auto is_serious = [](const std::string& line) {
    const auto faults = parse_driver_faults(line);
    return !faults.empty() && faults.front().is_serious;
  };
  for (const char* line :
       {"amdgpu: hw_init of IP block <smu> failed -62", "amdgpu: HBM memory training failed",
        "amdgpu: xgmi link training failed", "amdgpu: discovery failed: -22",
        "amdgpu: probe of 0000:05:00.0 failed with error -22", "amdgpu: 10 uncorrectable hardware errors detected",
        "amdgpu: GPU Recovery Failed: -5",
        "Direct firmware load for amdgpu/a.bin failed with error -2\namdgpu: Fatal error during GPU init"}) {
    INFO(line);
    CHECK(is_serious(line));
  }
  for (const char* line :
       {"iscsi: discovery failed", "amdgpu: 0 uncorrectable hardware errors detected in total",
        "amdgpu: GPU reset begin!", "Direct firmware load for amdgpu/a_cap.bin failed with error -2"}) {
    INFO(line);
    CHECK_FALSE(is_serious(line));
  }
}

TEST_CASE("amd output: AGFHC passes only if its status, its last line and its results agree") {
  const io::CommandOutput good{0, "Program exiting with return code AGFHC_SUCCESS [0]\n"};
  CHECK(parse_agfhc(good, R"({"total_failed":0})").status == passed);
  CHECK(parse_agfhc(good, R"({"overall_result":"PASS"})").status == passed);
  CHECK(parse_agfhc(good, R"({"a":{"total_failed":1}})").status == failed);
  CHECK(parse_agfhc({1, ""}, R"({"overall_result":"FAIL"})").status == failed);
  CHECK(parse_agfhc(good, "").status == not_run);
  CHECK(parse_agfhc({0, ""}, R"({"total_failed":0})").status == not_run);
}

TEST_CASE("amd output: a HIP error fails the pod-wide test") {
  CHECK(loads::parse_nccl_test({2, "n1: Test HIP failure common.cu:9 'invalid device ordinal'\n"}).test.status ==
        failed);
}

TEST_CASE("amd output: drivers and bundles are known in all their spellings") {
  const auto [package, module, release] =
      GENERATE(table<std::string, std::string, std::string>({{"1:6.19.0.31200000-2307534.24.04", "6.19.0", "31.20"},
                                                             {"1:6.16.6.30200100-2255209.22.04", "6.16.6", "30.20.1"},
                                                             {"1:6.10.5.60303-2119913.22.04", "6.10.5", "6.3.3"},
                                                             {"1:6.12.12.60400-2147987.22.04", "6.12.12", "6.4"},
                                                             {"6.14.14-2204008.el9", "6.14.14", ""},
                                                             {"odd", "", ""}}));
  CHECK(driver_numbers_of(package).module == module);
  CHECK(driver_numbers_of(package).release == release);
  CHECK(same_bundle("01.25.03.12.76", "01.25.03.12"));
  CHECK(same_bundle("26.00.04", "01.26.00.04"));
  CHECK_FALSE(same_bundle("01.25.03.12", "01.25.03.13"));
  CHECK_FALSE(same_bundle("a", "b"));
}

TEST_CASE("amd output: under a real shell the load samples, pulses, and leaves the limit as found", "[long]") {
  const test::ScratchHost scratch;
  write_file(scratch.folder / "limit", "1300\n");
  write_file(scratch.folder / "hold", "");
  scratch.add_program("amd-smi", R"(case "$1" in
    set) echo $6 >limit.$$; mv limit.$$ limit ;;
    *) printf '[{"gpu":0,"power":{"socket_power":%s}}]\n' $(cat limit) ;;
  esac)");
  scratch.add_program("rvs", R"(cat "$2"; while [ -e hold ]; do sleep 0.01; done)");
  const bool pulses = GENERATE(true, false);
  // The part that is sampled lasts until the test ends it.
  const loads::Load load{1400, {.sustained = pulses ? 1s : 900s, .pulse = pulses ? 15min : 0min, .period = 200ms}};
  const host::Job job = scratch.job("load");
  const LoadSetup setup{"rvs", "wg_count=256", CapSyntax::type_then_watts, {{0, 1300, 200}}};
  REQUIRE(scratch.run(job.start_command(load.script(job, setup.gpus, setup.commands(load, job)))).status == 0);
  const std::string file = samples_file(job, pulses ? loads::Load::Samples::troughs : loads::Load::Samples::sustained);
  test::eventually("a sample",
                   [&] { return std::filesystem::exists(file) && !parse_power_samples(read_file(file)).empty(); });
  std::filesystem::remove(scratch.folder / "hold");
  CHECK_THAT(test::await_end(job).output.out, Contains("  target_power: 1300\n") && Contains("  wg_count: 256\n"));
  CHECK(parse_power_samples(read_file(file)).at(0).at(0).watts == (pulses ? 845 : 1300));
  CHECK(read_file(scratch.folder / "limit") == "1300\n");
}

}  // namespace
}  // namespace podwave::adapters::amd
