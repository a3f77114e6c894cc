// Names, identifiers and spellings are those of real trays, and of the packages in NVIDIA's guides.
#include <catch2/catch.hpp>

#include "plans/base/files.hpp"
#include "plans/base/text.hpp"
#include "plans/loader/load.hpp"
#include "plans/package/draft.hpp"
#include "plans/package/fit.hpp"
#include "tests/plans/package/builder.hpp"

namespace podwave::test {
namespace {

using Catch::Matchers::Contains;

const Profiles& profiles() {
  Problems problems;
  static const Profiles built_in = load_profiles("/no-such-folder", nullptr, problems);
  return built_in;
}

Observation tray() {
  Observation seen;
  const auto add = [&](const std::string& id, const std::string& version, const std::string& software_id) {
    seen.inventory[id] = version;
    if (!software_id.empty()) seen.software_ids[id] = software_id;
  };
  add("BMC", "GB200Nvl-24.12-8", "");
  add("FW_BMC_0", "GB200Nvl-24.12-8", "0x0010");
  add("HGX_FW_BMC_0", "GB200Nvl-24.12-8", "0x0010");
  for (const char* id : {"FW_ERoT_BMC_0", "HGX_FW_ERoT_BMC_0", "HGX_FW_ERoT_CPU_0", "HGX_FW_ERoT_FPGA_0"})
    add(id, "01.03.0262.0000_n04", "0xFF00");
  add("HGX_FW_CPLD_0", "0.1B", "");
  add("HGX_FW_CPU_0", "02.03.13", "0x0038");
  add("HGX_FW_FPGA_0", "1.1C", "0x0050");
  add("HGX_FW_GPU_0", "97.00.6C.00.03", "0xC000");
  add("HGX_FW_GPU_1", "97.00.6C.00.03", "0xC000");
  add("HGX_InfoROM_GPU_0", "G548.0201.00.03", "0xC010");
  add("UEFI", "buildbrain-gcid-38635631", "UEFI");
  return seen;
}

Observation switch_tray() {
  return {
      .inventory = {{"BMC", "88.0002.0930"}, {"BIOS", "0ACTV_00.01.012"}, {"EROT-BMC", "1.0"}, {"EROT-CPU", "1.0"}}};
}

PackageBuilder bmc_package(const std::string& name = "GB200-P4972_0004") {
  return PackageBuilder{name}.add("ERoT", 0xFF00, "01.04.0031.0000_n04").add("BMC::", 0x10, "GB200Nvl-25.06-A");
}

/// Without the CPUs' firmware, as the `nosbios` ones are.
PackageBuilder hmc_package(const std::string& name = "GB200-P4975_0004") {
  return PackageBuilder{name}
      .add("ERoT", 0xFF00, "01.04.0031.0000_n04")
      .add("HMC::", 0x10, "GB200Nvl-25.06-A")
      .add("SMR::", 0x50, "1.0A")
      .add("GPU:A:", 0xC000, "97.00.B9.00.99")
      .add("GPU:B:", 0xC000, "97.00.B9.00.98")
      .add("CPLD::", 0x99, "0.1C");
}

PackageBuilder switch_bios_package() {
  return PackageBuilder{"GB200-P4978_0006"}.add("ERoT", 0xFF00, "2.0").add("SBIOS::", 0xDA, "00.01.022");
}

struct Case {
  std::string bytes;
  std::string component;
  std::vector<Expectation> expect;
  Observation seen = tray();
  std::string platform = "gb200-nvl72";
  std::string file = "image.fwpkg";

  /// Empty if it fits.
  [[nodiscard]] std::string verdict() const {
    const ScratchFolder folder;
    write_file(folder / file, bytes);
    const Target target{.component = component, .expect = expect, .image = Image{folder / file}};
    const pldm::Fit fit = judge_fit(pldm::read_package(folder / file), target, *profiles().at(platform), seen);
    if (!fit.errors.empty()) return "error: " + join(fit.errors);
    return fit.doubts.empty() ? "" : "doubt: " + join(fit.doubts);
  }
};

std::string hmc_verdict(const std::string& pattern, const std::vector<std::string>& versions) {
  return Case{hmc_package().bytes(), "compute.hmc", {{"HGX_FW_BMC_0", {"gb200nvl-25.06-a"}}, {pattern, versions}}}
      .verdict();
}

struct Folder {
  void put(const std::string& name, const std::string& bytes) const { write_file(scratch / "images" / name, bytes); }

  [[nodiscard]] std::string draft(decltype(pldm::draft_from_devices)& make,
                                  const std::vector<pldm::SeenDevice>& devices) {
    const auto images = pldm::find_images(scratch / "images");
    const pldm::Draft draft{"r", {}, {make(*profiles().at("gb200-nvl72"), images, devices)}, images};
    write_file(scratch / "r.yaml", write_draft(draft, scratch.path()));
    problems.clear();
    release = load_release(scratch / "r.yaml", profiles(), NamedFiles::must_exist, problems);
    return read_file(scratch / "r.yaml");
  }

  [[nodiscard]] std::string expected_of(const std::string& component) const {
    std::vector<std::string> items;
    for (const Target& target : release.targets) {
      if (target.component != component) continue;
      for (const Expectation& one : target.expect) items.push_back(one.pattern + '=' + join(one.versions, "|"));
    }
    return join(items, " ");
  }

  ScratchFolder scratch;
  Problems problems;
  Release release;
};

}  // namespace

TEST_CASE("a package fits the versions that it holds, in a device's spelling") {
  CHECK(hmc_verdict("HGX_FW_GPU_*", {"97.00.B9.00.98"}).empty());
  CHECK(hmc_verdict("HGX_FW_GPU_*", {"97.00.00.00.00", "97.00.b9.00.99"}).empty());
  CHECK(hmc_verdict("HGX_FW_FPGA_*", {"312e3041"}).empty());
  CHECK(hmc_verdict("HGX_FW_ERoT_*", {"01.04.0031.0000_n04"}).empty());
  CHECK(Case{switch_bios_package().bytes(), "switch.bios", {{"BIOS", {"0ACTV_00.01.022"}}}, switch_tray()}
            .verdict()
            .empty());
  CHECK(pldm::may_report("03.00.04", "3.0.4_dot"));
  CHECK_FALSE(pldm::may_report("03.00.05", "3.0.4_dot"));
  CHECK_FALSE(pldm::may_report("GB200Nvl-25.06-A", "GB200Nvl-25.06"));
  CHECK_FALSE(pldm::may_report("01.04.0031.0000_n04", "01.04.0031.0000_n05"));
}

TEST_CASE("a package that disagrees with its release is an error") {
  CHECK(hmc_verdict("HGX_FW_GPU_*", {"97.10"}) ==
        "error: holds 97.00.B9.00.99 and 97.00.B9.00.98 for HGX_FW_GPU_*, but the release expects 97.10");
  CHECK(hmc_verdict("HGX_FW_CPU_*", {"02.04.14"}) ==
        "error: has no image for HGX_FW_CPU_*, which the release takes to 02.04.14");
  CHECK_THAT(
      (Case{switch_bios_package().bytes(), "switch.bios", {{"BIOS", {"0ACTV_00.01.023"}}}, switch_tray()}.verdict()),
      Contains("error: holds 00.01.022 for BIOS"));
}

TEST_CASE("what a package cannot speak of is a doubt at most") {
  CHECK(hmc_verdict("HGX_FW_CPU_*", {"02.03.13"}).empty());
  CHECK_THAT(hmc_verdict("HGX_InfoROM_GPU_*", {"G548.0201.00.06"}), Contains("doubt: does not show whether"));
  CHECK_THAT(hmc_verdict("UEFI", {"buildbrain-gcid-39352899"}), Contains("doubt: does not show whether"));
  CHECK_THAT(hmc_verdict("HGX_FW_CPLD_0", {"0.112"}), Contains("doubt: holds 0.1C"));
  CHECK_THAT((Case{switch_bios_package().bytes(), "switch.bios", {{"BIOS", {"00.01.022"}}}, switch_tray()}.verdict()),
             Contains("doubt: ") && Contains("spell it as the device will"));

  Case shelf{PackageBuilder{"V03B02"}.add("set", 1, "x").bytes(), "power.pmc", {{"PMC", {"V03B02"}}}, {}};
  shelf.seen.inventory["PMC"] = "V02B01";
  CHECK(shelf.verdict().empty());
  shelf.expect = {{"PMC", {"V04B02"}}};
  CHECK(shelf.verdict() == "doubt: does not show whether it takes PMC to V04B02");
}

TEST_CASE("a package for other hardware matches no device, even with the right version") {
  const auto as_bmc = [](const PackageBuilder& package, const std::string& platform = "gb200-nvl72") {
    const std::vector<Expectation> expect{{"FW_BMC_0", {"GB200Nvl-25.06-A"}},
                                          {"FW_ERoT_BMC_0", {"01.04.0031.0000_n04"}}};
    return Case{package.bytes(), "compute.bmc", expect, tray(), platform}.verdict();
  };
  CHECK(as_bmc(bmc_package()).empty());
  CHECK(as_bmc(bmc_package("DGX-GBX00_0001"), "gb300-nvl72").empty());
  CHECK_THAT(as_bmc(hmc_package()), Contains("error: matches no device: it has no image for FW_BMC_0"));
  CHECK_THAT(as_bmc(bmc_package("HGX-GBX00_0001")), Contains("error: matches no device"));
  CHECK_THAT(as_bmc(bmc_package(), "gb300-nvl72"), Contains("for a compute tray of gb200"));
  CHECK_THAT(as_bmc(bmc_package("GB200-P4978_0004")), Contains("for a switch tray of gb200 or gb300"));
  CHECK_THAT(as_bmc(PackageBuilder{}.add("set", 100, "1.0")), Contains("error: matches no device"));
  CHECK_THAT((Case{bmc_package().bytes(), "compute.hmc", {{"HGX_FW_BMC_0", {"GB200Nvl-25.06-A"}}}}.verdict()),
             Contains("error: matches no device"));
  CHECK_THAT((Case{switch_bios_package().bytes(), "switch.bmc", {{"BMC", {"88.0002.1336"}}}, switch_tray()}.verdict()),
             Contains("error: matches no device"));
}

TEST_CASE("a DGX H100's packages are compared by name, through the wrapping") {
  PackageBuilder outer = PackageBuilder{"DGX-HGX-H100_0002"}.add("HGX", 1, "HGX-H100x8_0002");
  outer.images.front().bytes = PackageBuilder{"HGX-H100x8_0002"}
                                   .add("HMC::", 0x10, "HGX-22.10-1-rc67")
                                   .add("GPU:GH100_HBM3-80GB-885_0200:", 0x20, "96.00.A5.00.01")
                                   .bytes();
  Case gpus{outer.bytes(), "compute.hmc", {{"HGX_FW_GPU_SXM_*", {"96.00.A5.00.01"}}}, {}, "hgx-h100"};
  gpus.seen.inventory["HGX_FW_GPU_SXM_1"] = "96.00.89.00.01";
  CHECK(gpus.verdict().empty());
  gpus.expect.front().versions = {"96.00.BC.00.01"};
  CHECK_THAT(gpus.verdict(), Contains("error: holds 96.00.A5.00.01"));
}

TEST_CASE("an image of another format is an error only where a package is needed") {
  Case image{"PK\3\4 an archive of some length", "compute.bmc", {{"FW_BMC_0", {"1"}}}};
  CHECK_THAT(image.verdict(), Contains("error: is not a PLDM package"));
  image.seen.software_ids["FW_BMC_0"] = "159";
  CHECK_THAT(image.verdict(), Contains("doubt: is not a PLDM package"));
  image.file = "image.bin";
  CHECK(image.verdict().empty());
  image.bytes = bmc_package().bytes().substr(0, 100);
  CHECK_THAT(image.verdict(), Contains("error: is truncated"));
}

TEST_CASE("a draft from packages expects the entries that each one writes") {
  Folder folder;
  folder.put("bmc.fwpkg", bmc_package().bytes());
  folder.put("tray/hmc.fwpkg", hmc_package().bytes());
  folder.put("bios.fwpkg", switch_bios_package().bytes());
  folder.put("gb300.fwpkg", bmc_package("GB300-P4058").bytes());
  folder.put("renamed.fwpkg", hmc_package("GB200-P4975_recovery").bytes());
  folder.put("cut.fwpkg", bmc_package().bytes().substr(0, 50));
  folder.put("notes.txt", "no image");
  const Observation compute = tray();
  const Observation other = switch_tray();
  const std::string text =
      folder.draft(pldm::draft_from_packages, {{"c1", Role::compute, &compute}, {"s1", Role::switch_tray, &other}});
  CHECK(folder.expected_of("compute.bmc") == "FW_BMC_0=GB200Nvl-25.06-A FW_ERoT_BMC_0=01.04.0031.0000_n04");
  CHECK(folder.expected_of("compute.hmc") ==
        "HGX_FW_BMC_0=GB200Nvl-25.06-A HGX_FW_ERoT_BMC_0=01.04.0031.0000_n04 HGX_FW_ERoT_FPGA_0=01.04.0031.0000_n04 "
        "HGX_FW_FPGA_0=1.0A HGX_FW_GPU_*=97.00.B9.00.99|97.00.B9.00.98");
  // The switch will say 0ACTV_00.01.022, which the package does not tell.
  CHECK_THAT(text, Contains(R"("BIOS":  # the package holds 00.01.022)") && Contains(R"("EROT-CPU": "2.0")") &&
                       !Contains("EROT-BMC"));
  CHECK(folder.problems.size() == 1);
  CHECK_THAT(text, Contains(R"(#      image: "images/gb300.fwpkg")") && Contains("cut.fwpkg is truncated") &&
                       Contains("renamed.fwpkg is a recovery package") && !Contains("notes.txt"));

  CHECK_THAT(folder.draft(pldm::draft_from_packages, {}),
             Contains(R"("GPU":  # the package holds 97.00.B9.00.99 and)"));
  CHECK(has_errors(folder.problems));

  folder.put("bmc2.fwpkg", bmc_package("GB200-P4972_0005").bytes());
  CHECK_THAT(folder.draft(pldm::draft_from_packages, {}),
             Contains("#   bmc.fwpkg\n      #   bmc2.fwpkg\n      version:\n      image:\n"));
}

TEST_CASE("a draft leaves out a root of trust whose name does not tell what it guards") {
  Folder folder;
  folder.put("bmc.fwpkg", bmc_package().bytes());
  Observation compute = tray();
  compute.inventory["FW_E-RoT_0"] = "1.0";
  CHECK_THAT(folder.draft(pldm::draft_from_packages, {{"c1", Role::compute, &compute}}),
             Contains("FW_ERoT_BMC_0") && !Contains("E-RoT"));
}

TEST_CASE("a package's text stays text in a draft") {
  Folder folder;
  const std::string version = "1\"\\\n  switch.os: {#";
  folder.put("bmc.fwpkg", PackageBuilder{"P4972"}.add("BMC", 0x10, version).bytes());
  CHECK_THAT(folder.draft(pldm::draft_from_packages, {}), Contains("compute.bmc"));
  CHECK(folder.problems.empty());
  CHECK(folder.release.targets.size() == 1);
  CHECK(folder.expected_of("compute.bmc") == "FW_BMC_0=" + printable(version));
}

TEST_CASE("a draft from devices takes no side where they differ") {
  Folder folder;
  folder.put("fw-ConnectX7-rel-28_47_2526-MT_01.bin", "one");
  folder.put("fw-ConnectX7-rel-28_47_2526-MT_02.bin", "two");
  folder.put("bmc.fwpkg", bmc_package().bytes());
  const Observation first{.inventory = {{"FW_BMC_0", "GB200Nvl-25.06-A"},
                                        {"ConnectX/MT_01/03:00.0", "28.47.2526"},
                                        {"ConnectX/MT_02/04:00.0", "28.47.2526"},
                                        {"kernel", "6.8.0-1030"},
                                        {"package/mft", "4.30-1"}}};
  Observation second = first;
  second.inventory["FW_BMC_0"] = "GB200Nvl-24.12-8";
  const std::string text =
      folder.draft(pldm::draft_from_devices, {{"c1", Role::compute, &first}, {"c2", Role::compute, &second}});
  CHECK_THAT(text, Contains("version:  # GB200Nvl-24.12-8 on c2; GB200Nvl-25.06-A on c1\n      image:\n"));
  CHECK(folder.expected_of("compute.nic") == "ConnectX/MT_01/*=28.47.2526 ConnectX/MT_02/*=28.47.2526");
  CHECK(folder.release.targets.at(1).image.value().file.filename() == "fw-ConnectX7-rel-28_47_2526-MT_02.bin");
  CHECK(folder.expected_of("compute.packages") == "kernel=6.8.0-1030 package/mft=4.30-1");
}

}  // namespace podwave::test
