#include "tests/adapters/served_pod.hpp"

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "adapters/access/json.hpp"
#include "adapters/emulator/blueprint.hpp"
#include "tests/support/skipping.hpp"

namespace podwave::test {
namespace {

constexpr int speed = 600;
constexpr std::chrono::seconds ample{600};

template <class T>
io::Task<> keep(io::Task<T> task, std::optional<T>& result) {
  result.emplace(co_await std::move(task));
}

template <class T>
T finish(io::Runtime& runtime, io::Task<T> task) {
  std::optional<T> result;
  runtime.complete(keep(std::move(task), result));
  return *std::move(result);
}

}  // namespace

ServedPod::ServedPod(emulator::Model model, const emulator::Oddities& oddities)
    : runtime_(io::make_real_runtime({.speed = speed, .epoch = ClockRate{}.now()})) {
  using emulator::DeviceKind;
  emulator::PodSpec pod{"pod", model, {{.name = "c1", .bmc = bmc, .os = host, .oddities = oddities}}};
  if (emulator::blueprint_of(model).switches.per_rack > 0) {
    pod.devices.push_back({.name = "s1", .kind = DeviceKind::switch_tray, .os = switch_tray});
  }
  const emulator::Account account{user, Secret{password}};
  emulator::SiteSpec spec{.pods = {pod}, .bmc = account, .switch_os = account, .host = account};
  release_ =
      write_lab_images(folder.path(), model, spec.pods, emulator::Generation::new_release, emulator::ImageSize::small);
  learn_lab_images(spec);
  site_ = make_site(*runtime_, std::move(spec));
  write_lab_keys(folder.path(), ports);
  servers_ = start_servers(*runtime_, site_->endpoints(), folder.path(), ports);
  http_ = io::make_https_client(*runtime_, folder / "ca.pem");
  programs_ = io::make_local_programs(*runtime_);
}

ServedPod::~ServedPod() {
  runtime_->shutdown();
}

io::CommandOutput ServedPod::run(const std::vector<std::string>& words) {
  const io::CommandResult result = finish(*runtime_, programs_->run(words, ample));
  if (!result) FAIL(words.front() << ": " << result.error().message);
  return *result;
}

bool ServedPod::can_or_skip(const std::vector<std::string>& words, std::string_view package) {
  const io::CommandResult result = finish(*runtime_, programs_->run(words, ample));
  const bool can = result && result->status == 0;
  if (!can) skip(fmt::format("{} is not installed", package));
  return can;
}

io::HttpResult ServedPod::send(io::HttpRequest request) {
  request.address = {bmc, ports.https};
  request.route.reset();
  request.timeout = ample;
  return finish(*runtime_, http_->send(std::move(request)));
}

void ServedPod::pass(Duration site_time) {
  runtime_->complete(runtime_->sleep_for(site_time));
}

const emulator::LabComponent& ServedPod::component(std::string_view name) const {
  return *std::ranges::find(release_, name, &emulator::LabComponent::name);
}

std::string ServedPod::sessions_open() {
  const io::HttpResult list =
      send({.target = "/redfish/v1/SessionService/Sessions", .login = io::Login{user, Secret{password}}});
  REQUIRE((list && list->status == 200));
  return adapters::Json::parse(list->body)["Members"].serialized();
}

}  // namespace podwave::test
