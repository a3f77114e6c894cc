#include <catch2/catch.hpp>

#include "tests/plans/loader/support.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Texts = std::vector<std::string>;

constexpr std::string_view good_site_policy = R"(format: 1
waves:
  - {name: canary, pods: 1, select: {pod: "p[1-4]"}}
  - {name: east, select: {label: [building=b1, building=b2], platform: rack}, approval: second-person}
  - {name: rest, up_to: 100%, approval: manual}
limits:
  out_of_service: {share: 25% of gpus, max: 40}
  per_label: {power: 50% of gpus, cooling: 2}
  failed_pods: 1%
  upload: 25Gbit/s
  upload_per_label: {building: 2.5 Mbit/s}
drain: {deadline: 6h, then: evict}
order: inventory
unreachable: leave-behind
exclude: {label: tier=gold}
windows:
  - {days: [mon-wed, sun], from: "22:00", to: "06:30", zone: America/New_York}
  - {days: Fri-Mon, from: "00:00", to: "24:00"}
freezes:
  - {name: year end, from: 2026-12-20, to: 2027-01-03, zone: Europe/Berlin}
  - {name: launch, from: "2026-11-01 01:15", to: "2026-11-01 01:45", zone: America/Chicago}
  - {name: no midnight, from: 2026-03-08, to: 2026-03-08, zone: America/Havana}
)";

Policy loaded_policy() {
  Problems problems;
  Policy policy = parse_policy(good_site_policy, "policy.yaml", problems);
  REQUIRE_THAT(listed(problems), Catch::Equals(""));
  return policy;
}

TEST_CASE("a policy's approvals, selectors, limits and drain rule load as written") {
  const Policy policy = loaded_policy();
  CHECK(policy.waves[0].select == Selector{.pods = {"p[1-4]"}});
  CHECK(policy.waves[1].select == Selector{.platforms = {"rack"}, .labels = {"building=b1", "building=b2"}});
  CHECK(policy.waves[1].approval == Approval::second_person);
  CHECK(policy.waves[2].approval == Approval::manual);
  CHECK(policy.out_of_service.of_gpus);
  CHECK(policy.out_of_service.limit.count == 40U);
  CHECK(policy.per_label.at("power").of_gpus);
  CHECK(policy.per_label.at("power").limit.share->basis_points == 5000);
  CHECK_FALSE(policy.per_label.at("cooling").of_gpus);
  CHECK(policy.upload->bits_per_second == 25e9);
  CHECK(policy.upload_per_label.at("building").bits_per_second == 2.5e6);
  CHECK(policy.drain.deadline == 6h);
  CHECK(policy.drain.then == DrainRule::Then::evict);
  CHECK(policy.order == Order::inventory);
  CHECK(policy.unreachable == Unreachable::leave_behind);
  CHECK(policy.exclude == Selector{.labels = {"tier=gold"}});
}

TEST_CASE("a window's days may run over the week's end, and its zone is UTC unless given") {
  const auto windows = loaded_policy().calendar.windows;
  CHECK(windows[0].days == 0b1000111);
  CHECK(windows[0].from == 22h);
  CHECK(windows[0].to == 6h + 30min);
  CHECK(windows[1].days == 0b1110001);
  CHECK(windows[1].to == 24h);
  CHECK(windows[1].zone == "UTC");
}

TEST_CASE("a freeze includes its last day, and both passes of a repeated hour") {
  Texts spans;
  for (const Freeze& freeze : loaded_policy().calendar.freezes) {
    spans.push_back(format_instant(freeze.from) + " " + format_instant(freeze.to));
  }
  CHECK(spans == Texts{"2026-12-19T23:00:00Z 2027-01-03T23:00:00Z", "2026-11-01T06:15:00Z 2026-11-01T07:45:00Z",
                       "2026-03-08T05:00:00Z 2026-03-09T04:00:00Z"});
}

TEST_CASE("each mistake in selectors, limits and calendars is reported once") {
  const Mistake mistake = GENERATE(values<Mistake>({
      {"{pod: \"p[1-4]\"}", "{}", {"`select` needs a `pod`, `platform` or `label`"}},
      {"p[1-4]", "p[4-1]", {"runs backwards"}},
      {"tier=gold", "gold", {"KEY=VALUE"}},
      {"tier=gold", "{tier: gold}", {"KEY=VALUE"}},
      {"name: east,", "name: east, per: platform,", {"only with `pods`"}},
      {"name: east,", "name: east, pods: 1, up_to: 5%,", {"cannot go together"}},
      {"up_to: 100%", "select: {pod: p1}", {"the last wave takes all"}},
      {"cooling: 2", "cooling: 0", {"from 1 to"}},
      {"50% of gpus", "150% of gpus", {"to 100%"}},
      {"failed_pods: 1%", "failed_pods: 1% of gpus", {"a share such as 25%, or"}},
      {"25Gbit/s", "25GB/s", {"such as 400Mbit/s"}},
      {"25Gbit/s", "0Gbit/s", {"at least 1kbit/s"}},
      {"25Gbit/s", "infGbit/s", {"at least 1kbit/s"}},
      {"then: evict", "then: kill", {"`evict`, `skip` or `pause`"}},
      {"leave-behind", "leave_behind", {"did you mean `leave-behind`?"}},
      {"mon-wed", "mon-wednesday", {"not a day"}},
      {"[mon-wed, sun]", "[]", {"at least one"}},
      {"22:00", "24:00", {"a time of day"}},
      {"06:30", "6pm", {"a time of day"}},
      {"America/New_York", "America/Gotham", {"unknown time zone `America/Gotham`"}},
      {"America/New_York", "America", {"unknown time zone"}},
      {"America/New_York", "localtime", {"unknown time zone"}},
      {"America/New_York", "../zoneinfo/UTC", {"unknown time zone"}},
      {"2026-12-20", "2026-02-30", {"a date such as"}},
      {"2027-01-03", "2026-12-19", {"must end after it begins"}},
      {"2026-11-01 01:15", "2026-03-08 02:30", {"America/Chicago skip 2026-03-08 02:30"}},
      {"name: launch, ", "", {"`name` is missing"}},
  }));
  CAPTURE(mistake.to);
  Problems problems;
  parse_policy(replaced(good_site_policy, mistake.from, mistake.to), "policy.yaml", problems);
  check_only_problem(problems, mistake.said);
}

TEST_CASE_METHOD(SiteFolder, "a profile's step may say what it uploads, and may not take a hook's name") {
  const auto with_step = [&](const std::string& step) {
    return parse_profile("format: 1\nname: ours\nextends: rack\nsteps: {compute: {" + step + "}}\n", "ours.yaml",
                         profiles, nullptr, problems);
  };
  SECTION("a rate and a time") {
    const StepSpec step = with_step("stage: {upload: 16Mbit/s, upload_takes: 1m}").steps.at(0);
    CHECK(problems.empty());
    CHECK(step.upload->bits_per_second == 16e6);
    CHECK(step.upload_takes == 1min);
  }
  SECTION("a time alone") {
    with_step("stage: {upload_takes: 1m}");
    check_only_problem(problems, {"only with `upload`"});
  }
  SECTION("a hook's name") {
    for (const std::string_view moment : enum_names(Moment{})) {
      problems.clear();
      with_step(std::string{moment} + ": {op: a}");
      check_only_problem(problems, {"podwave adds itself"});
    }
  }
}

}  // namespace
}  // namespace podwave::test
