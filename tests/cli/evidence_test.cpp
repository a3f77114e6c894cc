#include <catch2/catch.hpp>

#include "db/database.hpp"
#include "plans/base/text.hpp"
#include "plans/loader/load.hpp"
#include "tests/cli/support/operator.hpp"

namespace podwave::test {
namespace {

namespace fs = std::filesystem;
namespace json = boost::json;
using namespace std::chrono_literals;
using Catch::Contains;

/// A lab whose history a test writes as the engine would.
struct LabWithHistory : LabOperator {
  LabWithHistory() : LabOperator("gb300-nvl72=2") {
    Problems problems;
    fleet = load_fleet(*this / "fleet.yaml", load_profiles(*this / "none", nullptr, problems), NamedFiles::unchecked,
                       problems);
    throw_if_errors(problems);
  }

  [[nodiscard]] DeviceId id(const char* device) const { return fleet.find_device(device).value(); }
  void commit(std::vector<StateChange> changes, std::vector<Event> events = {}) {
    now += 1min;
    db::Database{*this / "podwave.db", fleet}.commit(
        {.at = now, .changes = std::move(changes), .events = std::move(events)});
  }
  void see(const char* device, const char* serial, const char* driver = "1") {
    commit({DeviceSeen{id(device), {.serial = serial, .inventory = {{"driver", driver}}}}});
  }
  void quarantine(const char* device, const char* reason) {
    commit({Quarantine{fleet[id(device)].pod, id(device), now, reason}});
  }

  /// By the path below the bundle's folder, as the system's tar unpacks them.
  [[nodiscard]] std::map<std::string, std::string> unpack(const fs::path& bundle) const {
    const ScratchFolder folder;
    const Finished tar = Process{{"tar", "-xzf", *this / bundle, "-C", folder.path(), "--strip-components=1"}}.wait();
    REQUIRE(tar.err.empty());
    REQUIRE(tar.status == 0);
    std::map<std::string, std::string> files;
    for (const auto& entry : fs::recursive_directory_iterator{folder.path()}) {
      if (entry.is_regular_file()) files[fs::relative(entry, folder.path())] = read_file(entry);
    }
    return files;
  }

  Fleet fleet;
  Instant now = ClockRate{}.now() - 24h;
};

TEST_CASE_METHOD(LabWithHistory, "quarantine list shows what is out, what was swapped and what to retire") {
  CHECK(run({"quarantine", "list"}).out == "Nothing is in quarantine.\n");
  CHECK_FALSE(fs::exists(*this / "podwave.db"));

  see("p001-c01", "OLD");
  see("p001-c02", "WORN");
  see("p002-c05", "FIRST");
  for (int time = 0; time < 3; ++time) {
    quarantine("p001-c02", "again");
    commit({QuarantineLifted{PodId{0}, id("p001-c02"), true}});
  }
  quarantine("p001-c01", "a GPU is \x1b[31mgone");
  commit({QuarantineTold{PodId{0}, id("p001-c01")}, Quarantine{PodId{1}, std::nullopt, now, "no way back"}});
  see("p001-c01", "NEW");
  see("p002-c05", "SECOND");

  const json::value listing = ask({"quarantine", "list"});
  REQUIRE(listing.at("quarantined").as_array().size() == 2);
  const json::value& tray = listing.at("quarantined").at(0);
  CHECK(tray.at("serial") == "OLD");
  CHECK(tray.at("serial_now") == "NEW");
  CHECK(tray.at("swapped") == json::array{"p001-c01"});
  CHECK(tray.at("told") == true);
  const json::value& pod = listing.at("quarantined").at(1);
  CHECK(pod.at("device").is_null());
  CHECK(pod.at("swapped") == json::array{"p002-c05"});
  CHECK(pod.at("told") == false);
  CHECK(pod.at("repair") == "podwave quarantine repair --pod p002");
  REQUIRE(listing.at("retire").as_array().size() == 1);
  CHECK(listing.at("retire").at(0).at("serial") == "WORN");
  CHECK(listing.at("retire").at(0).at("quarantined") == false);

  CHECK_THAT(run({"quarantine", "list", "--pod", "p001"}).out,
             Contains("a GPU is \\x1b[31mgone") && Contains("now NEW") &&
                 Contains("podwave quarantine repair --device p001-c01") &&
                 Contains("p001-c02  WORN  not in quarantine  quarantined 3 times") && !Contains("p002"));
  const json::value other = ask({"quarantine", "list", "--device", "p002-c01"});
  CHECK(other.at("quarantined") == json::array{pod});
  CHECK(other.at("retire").as_array().empty());
  CHECK(run({"quarantine", "list", "--pod", "p003"}).status == 2);
}

TEST_CASE_METHOD(LabWithHistory, "evidence bundles a device's history, with its serial's from elsewhere") {
  const auto verdict = [&](PodId pod, std::optional<DeviceId> device, const char* detail) {
    commit({VerdictGiven{.gate = Gate::stress,
                         .pod = pod,
                         .device = device,
                         .verdict = {Verdict::Kind::fail, "low", detail, {{"gpu2.sustained_watts", 912.5, 1050}}},
                         .output = std::string{"the tool on \x1b"} + detail + "\n"}},
           {{.kind = Event::Kind::step, .pod = pod, .device = device, .text = std::string{"task said "} + detail}});
  };
  see("p002-c09", "MOVED");
  verdict(PodId{1}, id("p002-c09"), "its-old-place");
  see("p002-c09", "OTHER");
  verdict(PodId{1}, id("p002-c09"), "not-ours");
  see("p001-c01", "MOVED");
  see("p001-c01", "MOVED", "2");
  verdict(PodId{0}, id("p001-c01"), "itself");
  verdict(PodId{0}, std::nullopt, "its-pod");
  verdict(PodId{0}, id("p001-c02"), "not-ours");
  quarantine("p001-c01", "too little power");

  const json::value written = ask({"evidence", "p001-c01", "--offline", "-o", "ticket.tar.gz"});
  CHECK(written.at("serial") == "MOVED");
  CHECK(written.at("verdicts") == 3);
  CHECK(fs::status(*this / "ticket.tar.gz").permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  const auto files = unpack("ticket.tar.gz");
  CHECK(files.size() == written.at("files").as_array().size());
  CHECK_THAT(files.at("summary.txt"), Contains("p002-c09 (serial MOVED)") && Contains("driver  2  was 1") &&
                                          Contains("still out  too little power"));
  CHECK_THAT(files.at("history.txt"), Contains("task said itself") && Contains("task said its-pod"));
  CHECK_THAT(files.at("verdicts.txt"),
             Contains("gpu2.sustained_watts  912.5  at least 1050") && Contains("output/000001-stress.txt"));
  CHECK(files.at("output/000001-stress.txt") == "the tool on \\x1bits-old-place\n");
  for (const auto& [name, text] : files) CHECK_THAT(name + text, !Contains("not-ours") && !Contains("logs/"));
}

TEST_CASE_METHOD(LabWithHistory, "evidence replaces no file, and refuses what is no device") {
  write_file(*this / "taken", "mine");
  fs::create_symlink("elsewhere", *this / "link");
  for (const auto& [arguments, cause] : std::map<Words, std::string>{{{"p001-c01", "-o", "taken"}, "already there"},
                                                                     {{"p001-c01", "-o", "link"}, "already there"},
                                                                     {{"p001-c01", "-o", "no/x"}, "no folder no"},
                                                                     {{"p001"}, "is a pod"},
                                                                     {{"nobody"}, "no device nobody"}}) {
    Words command{"evidence", "--offline"};
    command.insert(command.end(), arguments.begin(), arguments.end());
    const Finished finished = run(command);
    CHECK(finished.status == 2);
    CHECK_THAT(finished.err, Contains(cause));
  }
  CHECK(read_file(*this / "taken") == "mine");
  CHECK_FALSE(fs::exists(*this / "elsewhere"));
}

TEST_CASE_METHOD(LabWithHistory, "evidence reads a live tray's logs, and still gives a bundle for a silent one") {
  const json::value silent = ask({"evidence", "p001-c01"}, 4);
  CHECK(silent.at("unread").as_array().size() == 5);
  CHECK_THAT(unpack(std::string{silent.at("file").as_string()}).at("logs/bmc-events.txt"),
             Contains("Could not be read"));

  serve();
  CHECK(ask({"evidence", "p001-c01", "-o", "live.tar.gz"}).at("unread").as_array().empty());
  const auto files = unpack("live.tar.gz");
  CHECK_THAT(files.at("logs/nvidia-smi.txt"), Contains("580.105.08"));
  const std::string password{trim(read_file(*this / "secrets/bmc"))};
  for (const auto& [name, text] : files) CHECK_THAT(text, !Contains(password));
}

TEST_CASE_METHOD(LabWithHistory, "scan points out a device that shows another serial, once") {
  serve();
  see("p001-c01", "GONE");
  see("p001-c02", "GONE-TOO");
  CHECK_THAT(run({"scan", "--device", "p001-c01"}).out, Contains("p001-c01: swapped: its serial was GONE and is now "));
  const json::value devices = ask({"scan", "--device", "p001-c[01-03]"}).at("devices");
  CHECK(devices.at(0).at("previous_serial").is_null());
  CHECK(devices.at(1).at("previous_serial") == "GONE-TOO");
  CHECK(devices.at(2).at("previous_serial").is_null());
}

}  // namespace
}  // namespace podwave::test
