#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "adapters/redfish/sensors.hpp"
#include "plans/base/files.hpp"
#include "tests/adapters/bmc_bench.hpp"
#include "tests/support/skipping.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using namespace adapters::redfish;
using adapters::Json;
using Catch::Contains;
using emulator::Defect;
using Texts = std::vector<std::string>;

constexpr const char* detectors = "Chassis/Chassis_0/ThermalSubsystem/LeakDetection/LeakDetectors";
constexpr const char* third_supply = "Chassis/powershelf/PowerSubsystem/PowerSupplies/2";
constexpr const char* empty_collection = R"({"Members":[]})";

/// Makes the trays' event log hold these messages, under the ids from `first` on.
void log_messages(BmcBench& bench, int first, const Texts& messages) {
  const std::string log = "Systems/System_0/LogServices/EventLog";
  std::string members;
  int id = first;
  for (const std::string& message : messages) {
    const std::string entry = fmt::format(R"({{"Id":"{}","Message":"{}"}})", id, message);
    bench.bodies[fmt::format("{}/Entries/{}", log, id++)] = entry;
    members += (members.empty() ? "" : ",") + entry;
  }
  bench.bodies[log + "/Entries"] = fmt::format(R"({{"Members":[{}]}})", members);
  bench.bodies[log] =
      fmt::format(R"({{"@odata.id":"/redfish/v1/{0}","Entries":{{"@odata.id":"/redfish/v1/{0}/Entries"}},)"
                  R"("Oem":{{"Nvidia":{{"LatestEntryID":"{1}"}}}}}})",
                  log, id - 1);
}
constexpr const char* droop =
    "PDB_0_HSC_0_Volt_Out_0 critical low threshold assert. Reading=44.100000 Threshold=47.000000.";

TEST_CASE("hazards: the real GB200 tray has its one wet detector, and no alarm for its absent GPUs") {
  const auto capture = capture_or_skip("nvidia/redfish/gb200-compute-tray");
  if (!capture) return;
  BmcBench bench{*capture};
  const HazardMeasurement found = bench.check();
  CHECK(bench.alarms_in(found) == Texts{"c1 leak: Chassis_0_LeakDetector_1_ColdPlate is Critical"});
  CHECK(found.unread.empty());
  // 4 detectors; the tray's 6 sensors that are no fan's; the power board's 15.
  CHECK(found.sensors == 25);
}

TEST_CASE("hazards: a real switch's BMC and a real DGX H100 raise no alarm") {
  const auto [folder, readings] = GENERATE(std::pair{"nvlink-switch-tray-bmc", 7U}, std::pair{"dgx-h100", 6U});
  const auto capture = capture_or_skip(std::string{"nvidia/redfish/"} + folder);
  if (!capture) return;
  BmcBench bench{*capture};
  // The captured part of the switch's tree lacks this link in the chain.
  bench.bodies["Chassis/MGX_BMC_0/ThermalSubsystem"] =
      R"({"LeakDetection":{"@odata.id":"/redfish/v1/Chassis/MGX_BMC_0/ThermalSubsystem/LeakDetection"}})";
  const HazardMeasurement found = bench.check();
  CHECK(bench.alarms_in(found).empty());
  CHECK(found.unread.empty());
  CHECK(found.sensors == readings);
}

TEST_CASE("hazards: a server with only the older Power and Thermal resources is checked and watched") {
  BmcBench bench{1, 0};
  bench.bodies["Chassis"] = R"({"Members":[{"Id":"1","@odata.id":"/redfish/v1/Chassis/1",
    "Power":{"@odata.id":"/redfish/v1/Chassis/1/Power"},"Thermal":{"@odata.id":"/redfish/v1/Chassis/1/Thermal"}}]})";
  bench.bodies["Chassis/1/Power"] = R"({"PowerSupplies":[{"Name":"PSU 1","Status":{"Health":"OK"}}],
    "Voltages":[{"Name":"12V","ReadingVolts":10.1,"LowerThresholdCritical":10.8}]})";
  bench.bodies["Chassis/1/Thermal"] = R"({"Temperatures":[
    {"Name":"CPU","ReadingCelsius":101,"UpperThresholdCritical":95},
    {"Name":"Inlet","ReadingCelsius":21,"UpperThresholdCritical":0},
    {"Name":"Bay","ReadingCelsius":0,"Status":{"State":"Absent","Health":"Critical"}}]})";
  const auto watch = bench.watch({"c1"});
  const HazardMeasurement found = GENERATE(true, false) ? bench.check() : bench.look({watch.get()});
  CHECK(bench.alarms_in(found) == Texts{"c1 temperature: CPU reads 101 Cel, above its limit of 95",
                                        "c1 regulator: 12V reads 10.1 V, below its limit of 10.8"});
  CHECK(found.unread.empty());
  CHECK(found.sensors == 4);
}

TEST_CASE("hazards: WriteProtected is an alarm, but not from Lenovo, which says so of everything") {
  const std::string vendor = GENERATE("Lenovo", "Contoso");
  BmcBench bench{1, 0};
  bench.bodies[""] = fmt::format(R"({{"Vendor":"{}"}})", vendor);
  bench.bodies["UpdateService/FirmwareInventory"] = R"({"Members":[{"Id":"UEFI","WriteProtected":true}]})";
  CHECK(bench.check().alarms.size() == (vendor == "Lenovo" ? 0 : 1));
}

TEST_CASE("hazards: a real sensor raises an alarm beyond its critical or fatal limit, not its caution") {
  const auto capture = capture_or_skip("nvidia/redfish");
  if (!capture) return;
  const auto reading = [&](const char* file, const std::string& value) {
    std::string text = read_file(*capture / file);
    const std::size_t at = text.find(R"("Reading":)");
    const Json sensor = Json::parse(text.replace(at, text.find(',', at) - at, R"("Reading":)" + value));
    REQUIRE(sensor);
    return sense_sensor(sensor).alarm;
  };
  const char* regulator = "gb200-compute-tray/Chassis--PDB_0--Sensors--PDB_0_Vreg_0_Temp_0.json";
  CHECK_FALSE(reading(regulator, "107.5"));
  const Alarm hot = reading(regulator, "110.5").value();
  CHECK(hot.kind == Alarm::Kind::temperature);
  CHECK(hot.detail == "PDB_0_Vreg_0_Temp_0 reads 110.5 Cel, above its limit of 110");
  CHECK(hot.reading == 110.5);
  CHECK(hot.limit == 110);

  const char* leak = "gb200-compute-tray/Chassis--Chassis_0--Sensors--Chassis_0_LeakDetector_0_ColdPlate.json";
  CHECK(reading(leak, "1.6").value().kind == Alarm::Kind::leak);
  // This one is the margin to the GPU's limit.
  CHECK(reading("dgx-h100/Chassis--HGX_GPU_SXM_1--Sensors--HGX_GPU_SXM_1_TEMP_1.json", "-3").value().limit == -2);
}

TEST_CASE("hazards: a real entry that is write-protected counts only if it could be updated") {
  const auto file = capture_or_skip("redfish/supermicro/bmc/UpdateService/FirmwareInventory/PowerSupply1.json");
  if (!file) return;
  const Json entry = Json::parse(read_file(*file));
  REQUIRE(entry["WriteProtected"].flag().value());
  CHECK_FALSE(is_write_protected(entry).has_value());
  CHECK(is_write_protected(Json::parse(R"({"WriteProtected":true,"Updateable":true})")).value());
}

TEST_CASE("hazards: parts that are not there, or of no concern, raise no alarm") {
  for (const char* sensor :
       {R"({"ReadingType":"Temperature","Reading":0,"Status":{"Health":"Critical","State":"Absent"}})",
        R"({"ReadingType":"Temperature","Reading":null,"Status":{"Health":"Critical","State":"Enabled"}})",
        R"({"ReadingType":"EnergyJoules","Reading":9e6,"Thresholds":{"UpperCritical":{"Reading":272850}}})", "[]"}) {
    CAPTURE(sensor);
    CHECK(sense_sensor(Json::parse(sensor)).state == Sensed::State::nothing);
  }
  CHECK_FALSE(sense_supply(Json::parse(R"({"Status":{"Health":"Critical","State":"Absent"}})")).alarm);
  CHECK(sense_supply(Json::parse(R"({"Id":"4","LineInputStatus":"LossOfInput","Status":{"Health":"OK"}})"))
            .alarm.value()
            .detail == "4 reports LossOfInput");
  CHECK(sense_leak_detector(Json::parse(R"({"Status":{"Health":"OK"}})")).state == Sensed::State::unreadable);
}

TEST_CASE("hazards: a log entry counts if it tells of a critical crossing that concerns us") {
  const SensorKinds kinds{{"P12V", Alarm::Kind::regulator}};
  const auto alarm = [&](const std::string& id, const std::string& message) {
    return alarm_in_log_entry(
        Json::parse(fmt::format(R"({{"MessageId":"OpenBMC.0.1.{}","Message":"{}"}})", id, message)), kinds);
  };
  const Alarm low = alarm("SensorThresholdCriticalLowGoingLow",
                          "P12V sensor crossed a critical low threshold going low. Reading=10.5 Threshold=11.")
                        .value();
  CHECK(low.kind == Alarm::Kind::regulator);
  CHECK(low.reading == 10.5);
  CHECK(low.limit == 11);
  CHECK(alarm("PowerSupplyFailed", "Power supply 2 failed.").value().kind == Alarm::Kind::supply);
  CHECK_FALSE(alarm("SensorThresholdCriticalLowGoingHigh", "P12V sensor crossed a critical low threshold going high."));
  CHECK_FALSE(alarm("SensorThresholdWarningLowGoingLow", "P12V sensor crossed a warning low threshold going low."));
  CHECK_FALSE(alarm("", "P12V critical low threshold deassert. Reading=12.000000 Threshold=11.000000."));
  CHECK_FALSE(
      alarm("", "Chassis_0_FAN_2_FRONT critical low threshold assert. Reading=0.000000 Threshold=2204.000000."));
}

TEST_CASE("hazards: a pod's check names each defect and its device") {
  BmcBench bench{3, 2, {{"c1", Defect::leak}, {"c3", Defect::write_protect}, {"p2", Defect::failed_supply}}};
  const HazardMeasurement found = bench.check();
  const Texts alarms = bench.alarms_in(found);
  CHECK(found.devices == 5);
  CHECK(found.unread.empty());
  for (const char* wanted :
       {"c1 leak: Chassis_0_LeakDetector_1_ColdPlate is Critical", "p2 supply: 3 is Critical",
        "c3 write-protect: Chassis_0 is write-protected", "c3 write-protect: FW_BMC_0 is write-protected"}) {
    CHECK_THAT(alarms, Catch::VectorContains(std::string{wanted}));
  }
  for (const std::string& alarm : alarms) CHECK_THAT(alarm, Catch::Matches("(c1 leak|c3 write-protect|p2 supply).*"));
}

TEST_CASE("hazards: a BMC that is silent, or offers nothing, is unread and hides no other's alarm") {
  BmcBench bench{2, 1, {{"c2", Defect::leak}}};
  bench.faults["c1"] = {io::Fault::Kind::unreachable, "no route"};
  bench.bodies["Chassis/powershelf/PowerSubsystem"] = "";
  const HazardMeasurement found = bench.check();
  CHECK(found.unread == Texts{"c1: no route", "p1: its BMC offers no leak detector, power supply or sensor"});
  CHECK_FALSE(found.alarms.empty());

  bench.faults.clear();
  bench.bodies.clear();
  CHECK(bench.check().unread.empty());
}

TEST_CASE("hazards: leak detectors that were there and are gone leave the tray unread until they are back") {
  BmcBench bench{1, 0};
  REQUIRE(bench.check().unread.empty());
  bench.bodies[detectors] = GENERATE(as<std::string>{}, empty_collection, "");
  for (int time = 0; time < 2; ++time)
    CHECK(bench.check().unread == Texts{"c1: its BMC no longer lists its leak detectors"});
  bench.bodies[detectors] = R"({"error":{}})";
  CHECK_THAT(bench.check().unread.at(0), Contains("lacks members"));
  bench.bodies.clear();
  CHECK(bench.check().unread.empty());
}

TEST_CASE("hazards: a watch reports a droop that was over before it looked, once, and none from before it began") {
  BmcBench bench{1, 0};
  log_messages(bench, 7, {droop});
  const auto watch = bench.watch({"c1"});
  CHECK(bench.look({watch.get()}).alarms.empty());
  CHECK(bench.look({watch.get()}).alarms.empty());

  // Some entries, a flood of them, or a log that was cleared.
  const auto [first, others] = GENERATE(std::pair{8, 1U}, std::pair{8, 50U}, std::pair{1, 0U});
  Texts messages(others, "OpenBMC.0.1");
  messages.emplace_back(droop);
  log_messages(bench, first, messages);
  const HazardMeasurement found = bench.look({watch.get()});
  REQUIRE(found.alarms.size() == 1);
  CHECK(found.alarms[0].kind == Alarm::Kind::regulator);
  CHECK(found.alarms[0].reading == 44.1);
  CHECK(found.alarms[0].limit == 47);
  CHECK(bench.look({watch.get()}).alarms.empty());
}

TEST_CASE("hazards: a supply that fails under a watch is seen within three looks, and by every watch from then on") {
  BmcBench bench{0, 1};
  const auto one = bench.watch({"p1"});
  const auto other = bench.watch({"p1"});
  REQUIRE(bench.look({one.get(), other.get()}).sensors == 12);
  bench.bodies[third_supply] = R"({"Id":"2","Status":{"Health":"Critical"}})";
  Texts alarms;
  for (int look = 0; look < 3; ++look) alarms = bench.alarms_in(bench.look({one.get()}));
  CHECK(alarms == Texts{"p1 supply: 2 is Critical"});
  CHECK(bench.alarms_in(bench.look({other.get()})) == alarms);
}

TEST_CASE("hazards: a slow BMC holds up no look, and what it finds is not lost") {
  BmcBench bench{1, 1, {{"p1", Defect::failed_supply}}};
  log_messages(bench, 1, {});
  const auto watch = bench.watch({"c1", "p1"});
  REQUIRE(bench.look({watch.get()}).unread.empty());
  log_messages(bench, 1, {droop});
  bench.delays["c1"] = 4s;
  const HazardMeasurement late = bench.look({watch.get()});
  CHECK(late.unread == Texts{"c1: its BMC was not read within 10s"});
  CHECK(bench.alarms_in(late) == Texts{"p1 supply: 3 is Critical"});
  bench.delays.clear();
  CHECK_THAT(bench.alarms_in(bench.look({watch.get()})).at(0), Contains("c1 regulator") && Contains(droop));
}

TEST_CASE("hazards: two checks and a stress watch of a whole rack keep to the floor and to about 2,000 requests") {
  BmcBench bench{18, 8};
  const Instant began = bench.now();
  CHECK(bench.check().sensors == 18 * 8 + 8 * 6);
  CHECK(bench.now() - began < 10s);
  CHECK(bench.check().alarms.empty());
  std::vector<std::unique_ptr<HazardWatch>> owned;
  std::vector<HazardWatch*> watches;
  for (int tray = 0; tray < 18; ++tray) {
    owned.push_back(bench.watch({fmt::format("c{}", tray + 1), fmt::format("p{}", tray % 8 + 1)}));
    watches.push_back(owned.back().get());
  }
  for (Duration load{}; load <= 7min; load += 20s) {
    const HazardMeasurement found = bench.look(watches);
    REQUIRE(found.alarms.empty());
    REQUIRE(found.unread.empty());
  }
  CHECK(bench.violations() == 0);
  CHECK(bench.requests <= 2200);
}

}  // namespace
}  // namespace podwave::test
