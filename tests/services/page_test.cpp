#include <csignal>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "db/backup.hpp"
#include "db/database.hpp"
#include "db/roster.hpp"
#include "orchestrator/controller.hpp"
#include "orchestrator/summary.hpp"
#include "plans/base/text.hpp"
#include "tests/cli/support/answers.hpp"
#include "tests/model/model_executor.hpp"
#include "tests/orchestrator/sample_site.hpp"
#include "tests/services/browser.hpp"

namespace podwave::test {
namespace {

using Catch::Contains;

/// What holds of every page.
void check_page(Browser& browser) {
  CHECK(browser.evaluate("performance.getEntriesByType('resource').map(entry => entry.name)") == boost::json::array{});
  CHECK(browser.count("script, img, iframe, object, [onerror], [src]") == 0);
  CHECK(browser.evaluate("all('[href]').every(link => /^([#?]|[/](?![/])|data:,)/.test(link.getAttribute('href')))") ==
        true);
  CHECK(browser.evaluate("all('svg').every(chart => chart.ariaLabel && !/NaN|inf/i.test(chart.innerHTML))") == true);
  for (const int width : {400, 1280}) {
    browser.resize(width);
    CHECK(browser.evaluate("document.documentElement.scrollWidth") == width);
  }
}

/// Without colour, a pod's state is told by its sign, which must stand out from its square.
void check_signs(Browser& browser) {
  CHECK(browser.evaluate(R"js(new Set(all('.map .pod').map(pod => pod.classList[1])).size ==
                              new Set(all('.map .pod').map(pod => pod.textContent[0])).size)js") == true);
  CHECK(
      browser.evaluate(
          R"js(all('.map .pod').every(pod => all('.key .pod.' + pod.classList[1])[0].textContent == pod.textContent[0]))js") ==
      true);
  const auto least_contrast = browser.evaluate(R"js(Math.min(...all('.key .pod').map(pod => {
    const luminance = colour => colour.match(/\d+/g).slice(0, 3).map(part => part / 255)
      .map(part => part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4)
      .reduce((sum, part, index) => sum + part * [0.2126, 0.7152, 0.0722][index], 0.05);
    const style = getComputedStyle(pod);
    const ratio = luminance(style.color) / luminance(style.backgroundColor);
    return Math.max(ratio, 1 / ratio);
  })))js");
  CHECK(least_contrast.to_number<double>() >= 4.5);
}

std::string report_url(const Operator& site, Words options) {
  options.insert(options.begin(), {"report", "--html", "report.html"});
  site.ask(options);
  return "file://" + (site / "report.html").string();
}

TEST_CASE("the live page and the report of six racks show what holds them up, and hostile text as text", "[long]") {
  const auto browser = Browser::start_or_skip();
  if (!browser) return;
  LabOperator lab{"gb300-nvl72=6"};
  const std::string markup = "<img src=x onerror=alert(1)>";
  lab.edit("fleet.yaml", "name: lab", fmt::format("name: '</title>{}'", markup));
  lab.edit("fleet.yaml", "building: b1", fmt::format("building: '\">{}'", markup));
  lab.edit("policy.yaml", "up_to: 50%,", "up_to: 50%, approval: manual,");
  Process& racks = lab.serve();
  lab.ask({"scan"});
  racks.signal(SIGINT);
  racks.wait();
  change_by_hand(lab, "p002-c07", "FW_CPLD_0", hostile_text);
  lab.serve();
  lab.ask({"scan"});
  const auto serve = lab.start({"serve", "--listen", "127.0.0.1:0"});
  const std::string url = page_url(*serve);
  browser->open(url + "/?still");
  CHECK(browser->count(".map .idle") == 6);
  CHECK_THAT(browser->text(), Contains("not by podwave") && Contains(std::string{hostile_shown}));
  check_page(*browser);

  lab.plan({"--canary", "p001"});
  lab.ask({"hold", "--pod", "p006", "--reason", std::string{hostile_text}});
  lab.ask({"apply", "new.plan", "--yes", "--detach"});
  serve->await("waits for approval");
  browser->open(url + "/?still");
  CHECK_THAT(browser->text(), Contains("a controller is running") && Contains("needs approval") &&
                                  Contains("podwave approve half") && Contains("performance on gb300-nvl72") &&
                                  Contains(std::string{hostile_shown}) && Contains("building \">" + markup));
  CHECK(browser->evaluate("document.title") == boost::json::value(fmt::format("Site </title>{} - podwave", markup)));
  CHECK(browser->text(".map .done") == "✓ p001");
  CHECK(browser->text(".map .held") == "‖ p006");
  CHECK(browser->count(".map > div") == 2);
  check_page(*browser);
  check_signs(*browser);
  browser->take_pictures("page-6");

  browser->click(".map .done");
  CHECK_THAT(browser->text(), Contains("pod p001") && Contains("compute.boot") && Contains("Wave canary: updated"));
  CHECK(browser->count("meta[http-equiv=refresh]") == 1);
  browser->open(url + "/pods/p006?still");
  CHECK_THAT(browser->text(), Contains(std::string{hostile_shown}));
  check_page(*browser);

  browser->open(report_url(lab, {}));
  CHECK_THAT(browser->text(), Contains("Power during stress tests") && Contains("At most 101 kW"));
  CHECK(browser->count("svg") == 3);
  check_page(*browser);
  browser->take_pictures("report-6");
}

/// Three fifths of the way through a rollout on the model, in five buildings.
Summary write_large_history(const std::filesystem::path& file) {
  SampleSite site{small_profile, 0,
                  "waves: [{name: canary, pods: 1}, {name: tenth, up_to: 10%}, {name: rest, up_to: 100%}]\n"
                  "limits: {out_of_service: 10%}"};
  for (const char* building : {"b1", "b2", "b3", "b4", "b5"})
    site.add_pods(small_profile, 280, {{"building", building}});
  const Plan plan = site.plan();
  ModelExecutor model{site.fleet, site.observations, 0.1, 1};
  const ScratchFolder folder;
  db::Database database{folder / "podwave.db", site.fleet, db::Sync::never};
  db::keep_roster(database.connection(), site.fleet, site.profiles, {}, model.now());
  const RolloutId id = database.submit(plan, {"tester"});
  const Instant end = model.now() + plan.forecast.duration * 3 / 5;
  for (Controller controller{site.fleet, database, model, model}; model.now() < end && controller.turn(end);) {
  }
  db::write_copy(database.connection(), file, model.now());
  return summarise(database.rollout(id).value(), model.now());
}

TEST_CASE("the page and the report of 1,400 pods show each of them, and lead to its steps", "[long]") {
  const auto browser = Browser::start_or_skip();
  if (!browser) return;
  const Operator site;
  const Summary summary = write_large_history(site / "large.db");
  const auto serve = site.start({"serve", "--page-only", "--db", "large.db", "--listen", "127.0.0.1:0"});
  const auto check_map = [&] {
    CHECK(browser->count(".map .pod") == 1400);
    CHECK(browser->count(".map > div") == 5);
    CHECK(static_cast<std::size_t>(browser->count(".map .done")) == summary.count(PodState::updated));
    CHECK(static_cast<std::size_t>(browser->count(".map .updating")) == summary.count(PodState::updating));
    CHECK(browser->count(".key .pod") >= 4);
    CHECK_THAT(browser->evaluate("all('svg')[1].textContent").as_string().c_str(),
               Contains("P90 " + format_duration(summary.pod_time.p90.value())));
    check_page(*browser);
    check_signs(*browser);
  };
  browser->open(page_url(*serve));
  check_map();
  browser->take_pictures("page-1400");
  browser->click(".map > div:last-child .updating");
  CHECK_THAT(browser->text(), Contains("building b5") && Contains("so far"));

  browser->open(report_url(site, {"--db", "large.db"}));
  check_map();
  browser->take_pictures("report-1400");
  const std::string last = ".map > div:last-child .done";
  const std::string title{browser->evaluate(fmt::format("all('{}')[0].title", last)).as_string()};
  browser->click(last);
  CHECK_THAT(browser->text(".sheet:target"),
             Contains("Pod " + title.substr(0, title.find(':'))) && Contains("switch.install"));
  CHECK(browser->count(".sheet:target .steps .c") >= 3);
  browser->click(".sheet:target header a");
  CHECK(browser->count(".sheet:target") == 0);
}

}  // namespace
}  // namespace podwave::test
