#include "adapters/site/inquiries.hpp"

#include <catch2/catch.hpp>

#include "adapters/prometheus/selectors.hpp"
#include "adapters/transports/transports.hpp"
#include "plans/base/files.hpp"
#include "plans/base/text.hpp"
#include "tests/adapters/task_results.hpp"

// What a real Prometheus can show is in tests/services.
namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Catch::Contains;

class OneReply : public io::Http {
 public:
  io::Task<io::HttpResult> send(io::HttpRequest request) override {
    requests.push_back(std::move(request));
    co_return reply;
  }

  io::HttpResponse reply{.status = 200};
  std::vector<io::HttpRequest> requests;
};

struct InquiringSite {
  InquiringSite() {
    fleet.prometheus = Prometheus{.url = "https://metrics.example/prom/"};
    fleet.add(Pod{.name = "p1"});
    fleet.add(Device{.name = "c1", .node = "n1", .serial = "S 1", .os = Endpoint{.host = "fd00::1"}});
    fleet.add(Device{.name = "c2", .node = "twice"});
    fleet.add(Device{.name = "s1", .role = Role::switch_tray, .node = "twice"});
  }
  ~InquiringSite() { runtime->shutdown(); }
  InquiringSite(const InquiringSite&) = delete;
  InquiringSite& operator=(const InquiringSite&) = delete;

  Finding ask(decltype(Inquiry::question) question) {
    const Inquiry inquiry{InquiryId{1}, std::move(question)};
    return result_of(*runtime, inquiries.answer(inquiry));
  }
  Finding given(int status, std::string body) {
    http.reply = {.status = status, .body = std::move(body)};
    return ask(CurrentValues{"1"});
  }
  Finding given_success(const std::string& more, const std::string& node = "n1") {
    return given(200, R"({"status":"success",)" + more +
                          R"("data":{"resultType":"vector","result":[{"metric":{"node":")" + node +
                          R"("},"value":[1.5,"2"]}]}})");
  }

  Fleet fleet;
  std::unique_ptr<io::Runtime> runtime = io::make_real_runtime({});
  OneReply http;
  std::unique_ptr<io::Ssh> ssh = io::make_ssh_client(*runtime, "");
  std::unique_ptr<io::Programs> programs = io::make_local_programs(*runtime);
  Outside outside{*runtime, http, *ssh, *programs, read_password};
  adapters::Inquiries inquiries{fleet, outside};
};

TEST_CASE("the selectors of a query are found, each with how far back it is read") {
  const auto [query, expected] = GENERATE(table<std::string, std::string>({
      {"a + job:b:rate5m * 1e3 > bool 0x1F + a", "a job:b:rate5m"},
      {"sum by (node, gpu) (rate(a{x = \"}\\\"\", y=~'#(b'} [5m])) # c", "a{x=\"}\\\"\",y=~'#(b'}[5m]"},
      {"SUM(a) WITHOUT (b) / on (c) group_left (d) e unless f OR vector(Inf)", "a e f"},
      {"a * on (b) group_right c", "a c"},
      {"label_replace({__name__=`a\\`}, \"b\", \"$1\", \"c\", \"(.*)\")", "{__name__=`a\\`}"},
      {"a + max_over_time((rate(b[1m]) / c)[1h:30s])", "a b[1h] c[1h]"},
      {"a / rate(b[5m] offset 1d) + c @ start() + max_over_time(sum(d)[1h:] offset -1w) + e", "a e"},
      {"time() - .5", ""},
      {") [ @ a{b=\"", ""},
  }));
  std::vector<std::string> found;
  for (const auto& [text, range] : adapters::prometheus::find_selectors(query)) {
    found.push_back(range.empty() ? text : std::string{text}.append("[").append(range).append("]"));
  }
  CHECK(join(found, " ") == expected);
}

TEST_CASE_METHOD(InquiringSite, "other servers' ways of saying that an answer is partial are heeded") {
  CHECK_THAT(given_success(R"("isPartial":true,)").error, Contains("is partial"));
  CHECK(given_success(R"("isPartial":false,"warnings":["PromQL info: might not be a counter"],)").error.empty());
}

TEST_CASE_METHOD(InquiringSite, "a reply that is not Prometheus's is an error") {
  for (const char* body : {"<html>Sign in</html>", R"({"status":"success"})",
                           R"({"status":"success","data":{"resultType":"scalar","result":[1,"2 W"]}})"}) {
    CHECK_THAT(given(200, body).error, Contains("not a Prometheus query's"));
  }
}

TEST_CASE_METHOD(InquiringSite, "a series may name a host's address, and a name that two devices share names none") {
  CHECK(given_success("", "[fd00::1]:9400").series.at(0).device == fleet.find_device("c1"));
  CHECK(!given_success("", "twice").series.at(0).device);
}

TEST_CASE_METHOD(InquiringSite, "a token is sent as it is in its file now, and is in no error") {
  const ScratchFolder folder;
  fleet.prometheus->token_file = folder / "token";
  for (const std::string token : {"first-t0ken", "second-t0ken"}) {
    write_file(folder / "token", token + "\n");
    CHECK_THAT(given(500, R"({"status":"error","error":"no tenant for )" + token + "\"}").error,
               Contains("no tenant for") && !Contains("t0ken"));
    CHECK(http.requests.back().token.reveal() == token);
  }
  CHECK_THAT(http.requests.back().target, Catch::StartsWith("/prom/api/v1/query?query=1&time="));
}

TEST_CASE_METHOD(InquiringSite, "a query without a Prometheus is an error") {
  fleet.prometheus.reset();
  CHECK_THAT(ask(CurrentValues{"1"}).error, Contains("no `prometheus`"));
}

TEST_CASE_METHOD(InquiringSite, "a gate's program gives its status and its words, or an error if it does not end") {
  const Finding ended = ask(ProgramCall{{"sh", "-c", "echo \"$0\"; echo hot >&2; exit 3", "$(p1)"}, 600s});
  CHECK(ended.error.empty());
  CHECK(ended.status == 3);
  CHECK(ended.output == "$(p1) hot");
  CHECK_THAT(ask(ProgramCall{{"/no/such/program"}, 600s}).error, Contains("/no/such/program"));
  CHECK(!ask(ProgramCall{{"sleep", "600"}, 1s}).error.empty());
}

TEST_CASE_METHOD(InquiringSite, "the repair hook is told what is quarantined, and why") {
  CHECK(ask(RepairCall{PodId{0}}).error.empty());
  fleet.hooks[Moment::on_quarantine].command = {
      "sh", "-c",
      "echo "
      "\"$PODWAVE_HOOK|$PODWAVE_POD|$PODWAVE_DEVICE|$PODWAVE_DEVICES|$PODWAVE_NODES|$PODWAVE_SERIAL|$PODWAVE_REASON\""};
  CHECK(ask(RepairCall{PodId{0}, DeviceId{0}, "Xid `79`"}).output == "on_quarantine|p1|c1|c1|n1|S 1|Xid `79`");
  CHECK(ask(RepairCall{PodId{0}, {}, "a leak"}).output == "on_quarantine|p1||c1,c2,s1|n1,twice||a leak");
  fleet.hooks[Moment::on_quarantine].command = {"sh", "-c", "echo no queue >&2; exit 1"};
  CHECK_THAT(ask(RepairCall{PodId{0}}).error, Contains("on_quarantine") && Contains("no queue"));
}

}  // namespace
}  // namespace podwave::test
