#include "tests/services/browser.hpp"

#include <cstdlib>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <fmt/core.h>
#include <unistd.h>

#include "plans/base/text.hpp"
#include "tests/cli/support/answers.hpp"
#include "tests/support/skipping.hpp"

namespace podwave::test {

namespace json = boost::json;

std::unique_ptr<Browser> Browser::start_or_skip() {
  const Finished found = Process{{"sh", "-c", "command -v chromedriver >/dev/null && command -v chromium"}}.wait();
  if (found.status == 0) return std::make_unique<Browser>(std::string{trim(found.out)});
  skip("chromium or chromedriver is not in PATH; run `scripts/install-packages browser`");
  return nullptr;
}

Browser::Browser(const std::string& chromium) : driver_{{"chromedriver", "--port=0"}} {
  constexpr std::string_view started = "started successfully on port ";
  driver_.await(started);
  const std::string said = driver_.out();
  url_ = fmt::format("http://127.0.0.1:{}/session", std::stoi(said.substr(said.find(started) + started.size())));
  // No name resolves, so that the browser's own errands go nowhere.
  json::array flags{"--headless",
                    "--disable-gpu",
                    "--disable-quic",
                    "--disable-dev-shm-usage",
                    "--no-first-run",
                    "--no-proxy-server",
                    "--disable-background-networking",
                    "--disable-component-update",
                    "--disable-sync",
                    "--hide-scrollbars",
                    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                    "--user-data-dir=" + profile_.path().string()};
  if (geteuid() == 0) flags.emplace_back("--no-sandbox");
  const json::object options{{"binary", chromium}, {"args", flags}};
  const json::object wishes{{"goog:chromeOptions", options}, {"timeouts", json::object{{"script", 600'000}}}};
  const json::value session = call("POST", "", json::object{{"capabilities", json::object{{"alwaysMatch", wishes}}}});
  url_.append("/").append(session.at("sessionId").as_string());
  resize(1280);
}

Browser::~Browser() {
  try {
    call("DELETE", "");
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
  }
}

json::value Browser::call(const std::string& method, const std::string& path, const json::value& body) {
  const Fetched reply =
      fetch(url_ + path, {"--request", method, "--header", "Expect:", "--json", json::serialize(body)});
  if (reply.status != 200)
    throw std::runtime_error{fmt::format("ChromeDriver, for {}: {}", path, printable(reply.body, 600))};
  return json::parse(reply.body).at("value");
}

json::value Browser::devtools(const std::string& command, const json::object& parameters) {
  return call("POST", "/goog/cdp/execute", json::object{{"cmd", command}, {"params", parameters}});
}

void Browser::open(const std::string& url) {
  call("POST", "/url", json::object{{"url", url}});
}

void Browser::click(const std::string& css_selector) {
  const json::value found = call("POST", "/element", json::object{{"using", "css selector"}, {"value", css_selector}});
  call("POST", fmt::format("/element/{}/click", std::string_view{found.as_object().begin()->value().as_string()}));
}

json::value Browser::evaluate(const std::string& expression) {
  const std::string script = "const all = selector => [...document.querySelectorAll(selector)]; return " + expression;
  return call("POST", "/execute/sync", json::object{{"script", script}, {"args", json::array{}}});
}

std::string Browser::text(const std::string& css_selector) {
  return std::string{
      evaluate(fmt::format("all({})[0].innerText", json::serialize(json::value(css_selector)))).as_string()};
}

std::int64_t Browser::count(const std::string& css_selector) {
  return evaluate(fmt::format("all({}).length", json::serialize(json::value(css_selector)))).as_int64();
}

void Browser::resize(int width) {
  devtools("Emulation.setDeviceMetricsOverride",
           {{"width", width}, {"height", 900}, {"deviceScaleFactor", 1}, {"mobile", false}});
}

void Browser::take_pictures(const std::string& name) {
  const char* folder = std::getenv("PODWAVE_PICTURES");
  if (folder == nullptr) return;
  for (const std::string deficiency : {"achromatopsia", "none"}) {
    devtools("Emulation.setEmulatedVisionDeficiency", {{"type", deficiency}});
    write_file(profile_ / "picture",
               devtools("Page.captureScreenshot", {{"captureBeyondViewport", true}}).at("data").as_string());
    write_file(fmt::format("{}/{}{}.png", folder, name, deficiency == "none" ? "" : "-grey"),
               Process{{"base64", "--decode", profile_ / "picture"}}.wait().out);
  }
}

}  // namespace podwave::test
