#include <deque>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "adapters/access/web.hpp"
#include "adapters/transports/transports.hpp"
#include "plans/base/files.hpp"
#include "plans/base/text.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Catch::Contains;
using Words = std::vector<std::string>;

/// Gives the answers that it was told to, and then 200.
class ScriptedHttp : public io::Http {
 public:
  io::Task<io::HttpResult> send(io::HttpRequest request) override {
    requests.push_back(std::move(request));
    if (answers.empty()) answers.emplace_back(status(200));
    io::HttpResult answer = answers.front();
    answers.pop_front();
    co_return answer;
  }
  static io::HttpResponse status(int code, std::string body = "{}") {
    return {.status = code, .body = std::move(body)};
  }

  std::deque<io::HttpResult> answers;
  std::vector<io::HttpRequest> requests;
};

/// A pod of two trays and a shelf, whose site runs real programs.
struct ProgramSite {
  ProgramSite() {
    fleet.name = "east";
    fleet.add(Pod{.name = "pod"});
    for (const std::string name : {"c1", "c2"})
      fleet.add(Device{.name = name, .role = Role::compute, .node = "node-" + name});
    fleet.add(Device{.name = "p1", .role = Role::power});
  }
  ~ProgramSite() { runtime->shutdown(); }
  ProgramSite(const ProgramSite&) = delete;
  ProgramSite& operator=(const ProgramSite&) = delete;

  /// The script has the log's path as $0.
  [[nodiscard]] Words script(const std::string& text) const { return {"sh", "-c", text, folder / "log"}; }
  [[nodiscard]] std::string log() const {
    return std::filesystem::exists(folder / "log") ? read_file(folder / "log") : "";
  }
  [[nodiscard]] Outside outside() { return {*runtime, http, *ssh, *programs, read_password}; }

  Adapters& started() {
    if (!adapters) adapters = make_adapters(fleet, outside());
    return *adapters;
  }

  std::variant<Success, Failure> run_hook(std::optional<DeviceId> device = {}) {
    const Action action{.device = device, .members = fleet.pods().front().devices, .step = &step, .rollout = "r $(1)"};
    started().start(action);
    for (;;) {
      for (const Report& report : adapters->wait(Instant::max())) {
        if (const auto* outcome = std::get_if<Outcome>(&report)) return outcome->result;
        logs_at_intents.push_back(log());
        adapters->proceed(action.id);
      }
    }
  }

  /// Reads something of a device, and returns the failure's message, if any.
  io::Task<> read(Endpoint& endpoint, Words& results) {
    adapters::Errand errand{peers, 0s};
    adapters::Web web{errand, endpoint};
    std::string result;
    try {
      co_await web.read("/");
    } catch (const adapters::Failed& failed) {
      CHECK(failed.kind == Failure::Kind::refused);
      result = failed.what();
    }
    results.push_back(result);
  }

  Words read_all(const Words& owners, Words command) {
    command.emplace_back("of-{device}");
    const auto credential = std::make_shared<Credential>(Credential{.user = "root", .password_command = command});
    Words results;
    for (const std::string& owner : owners) {
      runtime->spawn(
          read(endpoints.emplace_back(Endpoint{.host = owner, .credential = credential, .owner = owner}), results));
    }
    runtime->run_until(Instant::max(), [&] { return results.size() == owners.size(); });
    return results;
  }

  Words await_failures() {
    Words lines;
    runtime->run_until(Instant::max(), [&] { return !(lines = adapters->undelivered_notices(false)).empty(); });
    return lines;
  }

  ScratchFolder folder;
  Fleet fleet;
  StepSpec step{.name = "hook", .op = std::string{operations::hook}, .settings = {{"hook", "before_drain"}}};
  Words logs_at_intents;
  std::deque<Endpoint> endpoints;
  std::unique_ptr<io::Runtime> runtime = io::make_real_runtime({.speed = 1000, .epoch = ClockRate{}.now()});
  ScriptedHttp http;
  std::unique_ptr<io::Ssh> ssh = io::make_ssh_client(*runtime, folder / "known_hosts");
  std::unique_ptr<io::Programs> programs = io::make_local_programs(*runtime);
  adapters::Peers peers{fleet, outside()};
  std::unique_ptr<Adapters> adapters;
};

/// Webhooks need no real program, so their pauses can pass in virtual time.
struct WebhookSite {
  explicit WebhookSite(const Recipient& recipient) {
    site.fleet.notify = {recipient};
    adapters = make_adapters(site.fleet, {*runtime, site.http, *site.ssh, *site.programs, read_password});
  }
  ~WebhookSite() { runtime->shutdown(); }
  WebhookSite(const WebhookSite&) = delete;
  WebhookSite& operator=(const WebhookSite&) = delete;

  Words send(std::deque<io::HttpResult> answers, const std::string& text = "halted") {
    site.http.answers = std::move(answers);
    site.http.requests.clear();
    adapters->notify({Notice::Kind::halt, "r1", text});
    CHECK(site.http.requests.empty());
    return adapters->undelivered_notices(true);
  }

  ProgramSite site;
  std::unique_ptr<io::Runtime> runtime = io::make_virtual_runtime({});
  std::unique_ptr<Adapters> adapters;
};

TEST_CASE("a hook runs after its intent, and is told the pod's members or the one device") {
  ProgramSite site;
  site.fleet.hooks[Moment::before_drain] = {
      site.script(R"(echo "$PODWAVE_HOOK|$PODWAVE_ROLLOUT|$PODWAVE_POD|$PODWAVE_DEVICES|$PODWAVE_NODES" >> "$0")")};
  const std::string for_pod = "before_drain|r $(1)|pod|c1,c2,p1|node-c1,node-c2\n";
  CHECK(std::holds_alternative<Success>(site.run_hook()));
  CHECK(std::holds_alternative<Success>(site.run_hook(site.fleet.find_device("c2"))));
  CHECK(site.log() == for_pod + "before_drain|r $(1)|pod|c2|node-c2\n");
  CHECK(site.logs_at_intents == Words{"", for_pod});
}

TEST_CASE("a hook that fails or overstays is a passing failure, and one that cannot start is refused") {
  ProgramSite site;
  const auto failure_of = [&](const Hook& hook, Failure::Kind kind) {
    site.fleet.hooks[Moment::before_drain] = hook;
    const auto failure = std::get<Failure>(site.run_hook());
    CHECK(failure.kind == kind);
    return failure.message;
  };
  CHECK(failure_of({site.script("echo no silence; exit 3")}, Failure::Kind::passing) ==
        "the before_drain hook failed (exit 3: no silence)");
  CHECK_THAT(failure_of({site.script("sleep 900"), 1s}, Failure::Kind::passing), Contains("timed out"));
  CHECK_THAT(failure_of({site.script("echo so far; kill -9 $$")}, Failure::Kind::passing),
             Contains("signal 9: so far"));
  CHECK_THAT(failure_of({{site.folder / "gone"}}, Failure::Kind::refused), Contains("gone: no such file"));
}

TEST_CASE("a hook that the fleet no longer has succeeds") {
  ProgramSite site;
  site.fleet.hooks[Moment::after_return] = {{"false"}};
  CHECK(std::holds_alternative<Success>(site.run_hook()));
  CHECK(site.logs_at_intents.empty());
}

TEST_CASE("a command gets its notices in order, and its failure is told once") {
  ProgramSite site;
  site.fleet.notify = {{.command = site.script(R"(echo "$PODWAVE_NOTICE|$PODWAVE_ROLLOUT|$PODWAVE_TEXT" >> "$0"
                                                  [ $PODWAVE_NOTICE != end ] || { echo pager is off >&2; exit 1; })")}};
  site.started().notify({Notice::Kind::approval, "r1", "`id` <b>"});
  site.started().notify({Notice::Kind::end, "r1", "done"});
  CHECK(site.await_failures() == Words{"the end notice of r1 did not reach the command sh: exit 1: pager is off"});
  CHECK(site.log() == "approval|r1|`id` <b>\nend|r1|done\n");
  CHECK(site.adapters->undelivered_notices(true).empty());
}

TEST_CASE("a webhook gets JSON for Slack, under authorities of its own, with a few retries") {
  WebhookSite hook{{.url = "https://chat.example:8443/in/a?b=c"}};
  const auto& requests = hook.site.http.requests;
  CHECK(hook.send({ScriptedHttp::status(503), io::Fault{}}, "\"c1\" said <!channel> & left").empty());
  REQUIRE(requests.size() == 3);
  CHECK(requests[2].json ==
        R"({"text":"[east r1] \"c1\" said &lt;!channel&gt; &amp; left","site":"east","rollout":"r1","kind":"halt"})");
  CHECK(to_string(requests[2].address) + requests[2].target == "chat.example:8443/in/a?b=c");
  CHECK(requests[2].route->authorities == std::string{});
  CHECK_FALSE(requests[2].route->plain);

  CHECK(hook.send({ScriptedHttp::status(404)}) ==
        Words{"the halt notice of r1 did not reach the webhook at chat.example:8443: it answered with HTTP 404"});
  CHECK(requests.size() == 1);
  CHECK(hook.send(std::deque<io::HttpResult>(9, ScriptedHttp::status(500))).size() == 1);
  CHECK(requests.size() == 4);
}

TEST_CASE("no part of a webhook's URL from a file is in a message") {
  const ScratchFolder folder;
  WebhookSite hook{{.url_file = folder / "url"}};
  const auto check_message = [&](const io::HttpResult& answer, const std::string& cause) {
    CHECK_THAT(hook.send({answer}).at(0), Contains(cause) && !Contains("hidden"));
  };
  check_message(ScriptedHttp::status(200), "cannot read");
  write_file(folder / "url", "https://hidden.example/hidden\n");
  check_message(ScriptedHttp::status(404, "no /hidden here"), "HTTP 404");
  check_message(io::Fault{io::Fault::Kind::untrusted, "hidden.example:443 is not named hidden.example"},
                "is not named");
  write_file(folder / "url", GENERATE("hidden", "https://hidden:x/", "https://a:hidden@b/", "https://a/hidden b"));
  check_message(ScriptedHttp::status(200), "not of the form");
}

TEST_CASE("each device's password is the first line of a command that runs once for it") {
  ProgramSite site;
  const Words command = site.script(R"(echo "$1" >> "$0"; printf '%s \r\nmore\n' "$1")");
  CHECK(site.read_all({"c1", "c2", "c1"}, command) == Words(3));
  CHECK(site.read_all({"c2"}, command) == Words(1));
  REQUIRE(site.http.requests.size() == 4);
  for (const auto& request : site.http.requests)
    CHECK(request.login.value().password.reveal() == "of-" + request.address.host + " ");
  CHECK_THAT(site.log(), Catch::Equals("of-c1\nof-c2\n") || Catch::Equals("of-c2\nof-c1\n"));
}

TEST_CASE("a password that a device rejects is asked for anew") {
  ProgramSite site;
  site.http.answers = {ScriptedHttp::status(401)};
  CHECK(site.read_all({"c1"}, site.script(R"(echo >> "$0"; wc -l < "$0")")) == Words(1));
  CHECK(site.http.requests.at(1).login.value().password.reveal() == "2");
}

TEST_CASE("a password command's failure names the device and the complaint, and never the output") {
  ProgramSite site;
  const auto failure_of = [&](const std::string& text) { return site.read_all({"c1"}, site.script(text)).at(0); };
  CHECK(failure_of("echo sesame; echo sealed >&2; exit 2") == "the password_command for c1 failed (exit 2: sealed)");
  CHECK(failure_of("echo sesame; exit 2") == "the password_command for c1 failed (exit 2)");
  CHECK_THAT(failure_of("set -x; echo sesame; false"), Contains("exit 1") && !Contains("sesame"));
  CHECK_THAT(failure_of("echo sesame; kill -9 $$"), Contains("signal 9") && !Contains("sesame"));
  CHECK_THAT(failure_of("echo"), Contains("printed no password"));
  CHECK(site.http.requests.empty());
}

TEST_CASE("a password command that has failed is tried again later") {
  ProgramSite site;
  const Words command = site.script(R"(cat "$0")");
  CHECK_THAT(site.read_all({"c1"}, command).at(0), Contains("exit 1"));
  write_file(site.folder / "log", "sesame");
  site.runtime->complete(site.runtime->sleep_for(1min));
  CHECK(site.read_all({"c1"}, command) == Words(1));
}

}  // namespace
}  // namespace podwave::test
