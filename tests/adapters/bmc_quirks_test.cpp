// Whole rollouts against BMCs that misbehave as real ones have. The numbers are those of docs/redfish-quirks.md.
#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "adapters/emulator/bmc/quirks.hpp"
#include "tests/adapters/lone_rollout.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Catch::Contains;
using emulator::Generation;
using emulator::Oddities;
using emulator::bmc::Dialect;
using emulator::bmc::Quirk;
using Effect = emulator::Effect::Kind;
using Lines = std::vector<std::string>;
using enum Dialect;
using enum Quirk;

struct Case {
  std::string_view numbers;
  Dialect dialect;
  std::vector<Quirk> quirks;
  /// What the operator is told, if it cannot be updated.
  std::string words;
  /// For both components, as a YAML mapping.
  std::string settings;

  [[nodiscard]] LoneSpec spec() const {
    LoneSpec layout{.oddities = Oddities::of(dialect)};
    for (const Quirk quirk : quirks) layout.oddities.add(quirk);
    return layout;
  }
  [[nodiscard]] LoneRollout::Choices choices() const {
    // Its one method cannot reach the BIOS.
    if (dialect == old_openbmc) return {.components = {"compute.bmc"}};
    if (settings.empty()) return {};
    return {.profile = fmt::format("format: 1\nname: own\nextends: redfish\n"
                                   "roles: {{compute: {{components: {{bmc: {{with: {0}}}, bios: {{with: {0}}}}}}}}}",
                                   settings)};
  }
};

/// Runs `check` in a section of its own for each case.
void for_each(const std::vector<Case>& cases, const std::function<void(const Case&, LoneRollout&)>& check) {
  for (const Case& one : cases) {
    std::string name = fmt::format("{} {}", one.numbers, name_of(one.dialect));
    for (const Quirk quirk : one.quirks) name.append(" ").append(name_of(quirk));
    DYNAMIC_SECTION(name) {
      LoneRollout pod{one.spec(), one.choices()};
      check(one, pod);
    }
  }
}

const std::vector<Case> dialects{{"10", dmtf},
                                 {"18 20 21 33 48", openbmc},
                                 {"4 19", old_openbmc},
                                 {"2 7 17 24 26 36 37 39 45 59", dell},
                                 {"6 17 36 46 48", hpe},
                                 {"9 17 30 31 46 47", supermicro},
                                 {"15 20 39 46 47", lenovo},
                                 {"17", ami},
                                 {"17", aggregator}};

TEST_CASE("every dialect of BMC is updated and taken back", "[long]") {
  for_each(dialects, [](const Case& /*one*/, LoneRollout& pod) {
    pod.check_updated(pod.apply());
    pod.check_rolled_back(pod.roll_back());
  });
}

TEST_CASE("every dialect of BMC is written once by a controller that keeps being restarted") {
  for_each(dialects, [](const Case& /*one*/, LoneRollout& pod) { pod.check_updated(pod.apply(100s)); });
}

TEST_CASE("a BMC's own firmware is updated with no drain and no restart of the host") {
  LoneRollout pod{{.oddities = Oddities::of(GENERATE(dmtf, dell, lenovo, supermicro))},
                  {.components = {"compute.bmc"}}};
  pod.check_updated(pod.apply());
  CHECK(pod.count(Effect::drain) == 0);
}

TEST_CASE("a server with no os address is updated on its BMC's word") {
  LoneRollout pod{{.oddities = Oddities::of(GENERATE(dmtf, hpe, lenovo, supermicro, openbmc)), .has_os = false}, {}};
  pod.check_updated(pod.apply());
}

TEST_CASE("quirks of uploading cost no second write", "[long]") {
  for_each({{"4", dmtf, {no_multipart}},
            {"4", dmtf, {no_multipart, no_raw_push}},
            {"5", dmtf, {methods_change}},
            {"7", dell, {no_multipart}},
            {"8", ami, {wants_oem_part}, "", R"({oem_parameters: '{"ImageType":"BMC"}'})"},

            {"11", dmtf, {first_upload_cut}},
            {"11", lenovo, {first_upload_cut}},
            {"12", openbmc, {errs_yet_accepts}},
            {"12", old_openbmc, {errs_yet_accepts}},
            {"12", dell, {first_upload_unanswered}},
            {"12", supermicro, {first_upload_unanswered}},
            {"12", hpe, {first_upload_unanswered}},
            {"12", lenovo, {first_upload_unanswered}},
            {"13", openbmc, {first_upload_busy}},
            {"13", openbmc, {busy_yet_accepts}}},
           [](const Case& /*one*/, LoneRollout& pod) { pod.check_updated(pod.apply()); });
}

TEST_CASE("a board that knows fewer preserve flags is sent those of its site's profile") {
  const std::string profile = R"(
format: 1
name: own
extends: redfish
roles: {compute: {components: {bmc: {with: {preserve: PreserveCfg}}, bios: {with: {preserve: PreserveNVRAM}}}}}
)";
  LoneRollout pod{{.oddities = Oddities::of(supermicro, fewer_preserve_flags)}, {.profile = profile}};
  pod.check_updated(pod.apply());
}

TEST_CASE("quirks of tasks cost no second write", "[long]") {
  for_each({{"17", dmtf, {only_monitor}},
            {"18", openbmc, {only_monitor, monitor_below_task}},
            {"19", hpe, {no_task}},
            {"19", ami, {no_task}},
            {"20", lenovo, {only_monitor}},
            {"24", dmtf, {task_starts_new}},
            {"25", dmtf, {only_monitor, monitor_ends_early}},
            {"26", dell, {task_has_job_states}},
            {"27", dell, {task_purged}},
            {"27", dmtf, {task_purged}},
            {"28", dell, {task_appears_late}},
            {"28", dell, {task_appears_late, first_upload_unanswered}},
            {"30", dmtf, {blank_messages}},
            {"32", dell, {queues_updates}},
            {"32", dell, {foreign_update}},
            {"32", openbmc, {foreign_update}},
            {"32", dmtf, {old_failed_tasks, first_upload_unanswered}},
            {"35", dmtf, {waits_starting}},
            {"36", openbmc, {waits_paused}},
            {"36", dmtf, {waits_running}}},
           [](const Case& /*one*/, LoneRollout& pod) { pod.check_updated(pod.apply()); });
}

TEST_CASE("a failed write is seen however it is shown, and repeated before anything is restarted", "[long]") {
  for_each({{"19", hpe, {first_write_fails, no_task}},
            {"19", ami, {first_write_fails, no_task}},

            {"20", openbmc, {first_write_fails, only_monitor}},
            {"22", dell, {first_write_fails, failure_is_completed}},
            {"23", ami, {first_write_fails}},
            {"26", dell, {first_write_fails, task_has_job_states}},
            {"27", dell, {first_write_fails, task_purged}},

            {"31", supermicro, {first_write_fails}},
            {"33", openbmc, {restarts_in_first_write}},
            {"38", dell, {restarts_in_first_write}},
            {"15", lenovo, {first_write_fails}}},
           [](const Case& /*one*/, LoneRollout& pod) { pod.check_updated(pod.apply(), 1); });
}

TEST_CASE("quirks of restarts, inventories and logins do not stop an update", "[long]") {
  for_each({{"38", dell, {restarts_before_success}},
            {"38", supermicro, {restarts_before_success}},
            {"39", dell, {slow_to_go_down}},
            {"39", lenovo, {slow_to_go_down}},
            {"39", dmtf, {restarts_itself}},
            {"40", lenovo, {flickers_after_restart}},
            {"40", dell, {flickers_after_restart}},
            {"42", hpe, {not_ready_twice}},
            {"42", dell, {not_ready_twice}},
            {"42", lenovo, {not_ready_twice}},
            {"23", ami, {ignores_first_reset}},
            {"44", dmtf, {many_entries}},
            {"44", openbmc, {many_entries}},
            {"50", ami, {other_server_maker}},
            {"51", lenovo, {etag_wanted_strong}},
            {"51", lenovo, {etag_wanted_bare}},
            {"51", lenovo, {etag_has_gzip}},
            {"51", lenovo, {etag_empty}},
            {"53", dell, {one_session}},

            {"54 55", hpe, {stray_401, locks_out}},
            {"56", dell, {drops_sessions}},
            {"57", dmtf, {shuns_credentials_at_login}}},
           [](const Case& /*one*/, LoneRollout& pod) { pod.check_updated(pod.apply()); });
}

TEST_CASE("a failed write that leaves no trace is found by the version, and taken back") {
  LoneRollout pod{{.oddities = Oddities::of(old_openbmc, first_write_fails)}, {.components = {"compute.bmc"}}};
  CHECK(pod.apply() == "rolled-back");
  CHECK_THAT(pod.story(), Contains("compute.versions failed"));
  CHECK(pod.runs(Generation::old_release));
  CHECK(pod.harm().empty());
}

TEST_CASE("an update whose task is deleted is no success, and the BMC is reset only onto its old image") {
  LoneRollout pod{{.oddities = Oddities::of(first_task_deleted)}, {}};
  CHECK(pod.apply() == "rolled-back");
  CHECK_THAT(pod.story(), Contains("task is gone"));
  CHECK(pod.runs(Generation::old_release));
  CHECK(pod.count(Effect::flash, "compute.bmc " + pod.component("compute.bmc").image.filename().string()) == 1);
  CHECK(pod.count(Effect::restart) == 1);
  const std::string story = pod.story();
  CHECK(story.rfind(" flash compute.bmc") < story.find(" restart ", story.find("On the device:")));
  CHECK(pod.count(Effect::power_off) == 0);
  CHECK(pod.harm().empty());
}

TEST_CASE("a profile can restart the host for a BMC that loses its way to the host's chips") {
  const std::string profile = R"(
format: 1
name: own
description: the host restarts between the two images
evidence: none
roles:
  compute:
    count: 1
    probes: [redfish.inventory]
    components: {bmc: {inventory: BMC}, bios: {inventory: BIOS}}
steps:
  compute:
    bmc: {op: redfish.update, each: [bmc], takes: 7m, deadline: 45m}
    bmc_restart: {op: redfish.restart_bmc, changed: [bmc], after: [bmc], takes: 3m, deadline: 15m}
    stop: {op: redfish.shutdown, changed: [bmc], after: [bmc_restart], takes: 1m, deadline: 15m}
    start: {op: redfish.power_on, when: [stop], after: [stop], takes: 7m, deadline: 30m}
    bios: {op: redfish.update, each: [bios], after: [start], takes: 7m, deadline: 45m}
    shutdown: {op: redfish.shutdown, changed: [bios], after: [bios], takes: 1m, deadline: 15m}
    boot: {op: redfish.power_on, when: [shutdown], after: [shutdown], takes: 7m, deadline: 30m}
    versions: {op: device.inventory, gate: versions, after: [boot], takes: 5s}
)";
  LoneRollout pod{{.oddities = Oddities::of(loses_host_chips)}, {.profile = profile}};
  pod.check_updated(pod.apply());
}

TEST_CASE("what podwave cannot do on a BMC is said before anything is touched") {
  for_each({{"4", dmtf, {no_multipart, no_raw_push, no_simple_update}, "SimpleUpdate"},
            {"4", dmtf, {updates_disabled}, "switched off"},
            {"4", openbmc, {no_multipart}, "compute.bios"},
            {"6", hpe, {no_simple_update}, "compute.bmc"},
            {"7", dell, {no_multipart, no_simple_update}, "compute.bmc"},
            {"14", openbmc, {small_image_limit}, "takes at most 16384"},
            {"16", supermicro, {no_licence}, "icen"},
            {"44", dmtf, {many_entries, pages_loop}, "FirmwareInventory"},
            {"49", dell, {no_members}, "FirmwareInventory"},
            {"49", openbmc, {members_and_error}, "FirmwareInventory"},
            {"53", dell, {sessions_taken}, "sessions"},
            {"59", dmtf, {password_expired}, "password"}},
           [](const Case& one, LoneRollout& pod) {
             CHECK_THAT(pod.objection(), Contains(one.words));
             CHECK(pod.count(Effect::upload) + pod.count(Effect::drain) == 0);
           });
}

TEST_CASE("a BMC that can only fetch its images needs a mirror") {
  LoneRollout pod{{.oddities = Oddities::of(hpe)}, {.has_mirror = false}};
  CHECK_THAT(pod.objection(), Contains("mirror"));
}

TEST_CASE("Dell's package for Linux is refused before it is sent") {
  LoneRollout pod{{.oddities = Oddities::of(dell)}, {}};
  auto& file = pod.release.targets.back().image->file;
  const auto for_linux = pod.folder / "BIOS_1.13.2.BIN";
  std::filesystem::copy_file(std::exchange(file, for_linux), for_linux);
  CHECK_THAT(pod.objection(), Contains(".BIN"));
}

TEST_CASE("a wrong password does not get podwave's address blocked") {
  LoneRollout pod{{.oddities = Oddities::of(locks_out)}, {.password = "wrong"}};
  CHECK_THAT(pod.objection(), Contains("password"));
  CHECK(pod.sessions_open() == 0);
}

TEST_CASE("a BMC that will not take an image is left as it was, and the cause is named") {
  for_each({{"8", ami, {wants_oem_part}, "OemParameters"},
            {"9", supermicro, {fewer_preserve_flags}, "Preserve"},
            {"14", openbmc, {dies_of_uploads}, "restarted during the update"},
            {"15", lenovo, {busy_flag_taken}, "HttpPushUriTargetsBusy"},
            {"16", supermicro, {no_licence_to_update}, "licen"},
            {"31", supermicro, {abandoned_upload}, "update mode"},
            {"59", dmtf, {forbids_in_html}, "403"},
            {"22", dmtf, {distrusts_signature}, "Verification"}},
           [](const Case& one, LoneRollout& pod) {
             const std::string state = pod.apply();
             CHECK_THAT(pod.story(), Contains(one.words));
             CHECK(state != "updated");
             CHECK(pod.runs(Generation::old_release));
             CHECK(pod.count(Effect::flash) + pod.count(Effect::power_off) + pod.count(Effect::restart) == 0);
             // Three attempts, and three to go back.
             CHECK(pod.count(Effect::upload) <= 6);
             // Another client's claim is not podwave's to lift.
             const bool is_claimed = one.quirks.front() == busy_flag_taken;
             CHECK(pod.harm() == (is_claimed ? Lines{"HttpPushUriTargetsBusy is set"} : Lines{}));
           });
}

TEST_CASE("a BMC that never comes back is not called updated") {
  const auto lose = [](emulator::SiteSpec& site) { site.bad_release = emulator::BadRelease::bmc_lost; };
  LoneRollout pod{{.oddities = Oddities::of(GENERATE(dmtf, dell)), .adjust = lose}, {}};
  const std::string state = pod.apply();
  INFO(pod.story());
  CHECK(state == "quarantined");
  CHECK(pod.count(Effect::power_off) == 0);
}

TEST_CASE("over sockets, a BMC that chunks, compresses, resets connections and cuts its 401 short is updated",
          "[long]") {
  const Oddities wire = Oddities::of(dell, chunks_replies, compresses, resets_used_connections, drops_sessions);
  LoneRollout pod{{.oddities = wire, .speed = 60}, {.components = {"compute.bmc"}}};
  pod.check_updated(pod.apply());
}

}  // namespace
}  // namespace podwave::test
