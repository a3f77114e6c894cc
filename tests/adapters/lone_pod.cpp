#include "tests/adapters/lone_pod.hpp"

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "adapters/emulator/in_process.hpp"
#include "tests/adapters/task_results.hpp"
#include "tests/support/skipping.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using emulator::Generation;

constexpr std::chrono::seconds ample{600};

}  // namespace

LonePod::LonePod(const LoneSpec& layout)
    : runtime(layout.speed ? io::make_real_runtime({.speed = *layout.speed, .epoch = ClockRate{}.now()})
                           : io::make_virtual_runtime(parse_instant("2026-03-01T12:00:00Z").value())) {
  const emulator::DeviceSpec tray{
      .name = "c1", .bmc = bmc, .os = layout.has_os ? host : "", .oddities = layout.oddities};
  const emulator::Account account{user, Secret{password}};
  emulator::SiteSpec spec{.pods = {{"pod", layout.model, {tray}}},
                          .login_node = layout.speed ? "" : login_node,
                          .bmc = account,
                          .host = account};
  if (layout.adjust) layout.adjust(spec);
  for (const Generation generation : {Generation::old_release, Generation::new_release}) {
    releases_[generation] =
        write_lab_images(folder.path(), layout.model, spec.pods, generation, emulator::ImageSize::small);
  }
  learn_lab_images(spec);
  site = make_site(*runtime, std::move(spec));
  programs = io::make_local_programs(*runtime);
  if (!layout.speed) {
    http = make_in_process_http(*runtime, site->endpoints());
    ssh = make_in_process_ssh(*runtime, site->endpoints());
    return;
  }
  ports = emulator::find_free_ports();
  write_lab_keys(folder.path(), ports);
  servers = start_servers(*runtime, site->endpoints(), folder.path(), ports);
  http = io::make_https_client(*runtime, folder / "ca.pem");
  ssh = io::make_ssh_client(*runtime, folder / "known_hosts");
}

LonePod::~LonePod() {
  runtime->shutdown();
}

io::CommandOutput LonePod::run(const std::vector<std::string>& words) {
  const io::CommandResult result = result_of(*runtime, programs->run(words, ample));
  if (!result) FAIL(words.front() << ": " << result.error().message);
  return *result;
}

bool LonePod::can_or_skip(const std::vector<std::string>& words, std::string_view package) {
  const io::CommandResult result = result_of(*runtime, programs->run(words, ample));
  const bool can = result && result->status == 0;
  if (!can) skip(fmt::format("{} is not installed", package));
  return can;
}

adapters::Json LonePod::read(const std::string& path) {
  const io::HttpRequest request{
      .address = {bmc, ports.https}, .target = path, .login = io::Login{user, Secret{password}}, .timeout = ample};
  std::string trouble;
  for (int tries = 0; tries < 3; ++tries) {
    pass(2s);
    const io::HttpResult result = result_of(*runtime, http->send(request));
    if (result && result->status == 200) return adapters::Json::parse(result->body);
    trouble = result ? result->body : result.error().message;
  }
  throw std::runtime_error(fmt::format("cannot read {}: {}", path, trouble));
}

std::size_t LonePod::sessions_open() {
  return read("/redfish/v1/SessionService/Sessions")["Members"].items().size();
}

void LonePod::pass(Duration site_time) const {
  runtime->complete(runtime->sleep_for(site_time));
}

const emulator::LabComponent& LonePod::component(std::string_view name, Generation generation) const {
  const auto& release = releases_.at(generation);
  const auto found = std::ranges::find(release, name, &emulator::LabComponent::name);
  REQUIRE(found != release.end());
  return *found;
}

}  // namespace podwave::test
