// What a controller meets that ignores a stepping stone.
#include <catch2/catch.hpp>

#include "tests/adapters/emulator/rack.hpp"

namespace podwave::emulator::testing {
namespace {

using enum Generation;

SiteSpec tray_on(Model model, Versions running, std::optional<BadRelease> flaw = {}) {
  SiteSpec spec = small_site(1, 1, model);
  spec.pods[0].devices[0].running = std::make_shared<Versions>(std::move(running));
  spec.bad_release = flaw;
  return spec;
}

std::filesystem::path image_of(const Rack& rack, Model model, std::string_view component, Generation generation) {
  const auto release = write_lab_images(rack.folder().path(), model, generation, ImageSize::small);
  return std::ranges::find(release, component, &LabComponent::name)->image;
}

struct NvidiaTray : Rack {
  explicit NvidiaTray(const std::string& bmc, std::optional<BadRelease> flaw = {})
      : Rack(tray_on(Model::gb300_nvl72, {{"FW_BMC_0", bmc}}, flaw)) {}

  Answer offer(Generation generation) {
    return flash("a1", image_of(*this, Model::gb300_nvl72, "compute.bmc", generation), to_bmc + forced);
  }
  /// Restarts the BMC and waits out its background copy.
  std::string activated() {
    reset_manager("a1", "BMC_0");
    wait(15min);
    return truth("a1").running.at("compute.bmc");
  }
};

TEST_CASE("a BMC on the oldest release refuses an image that skips the stepping stone, even by force") {
  NvidiaTray tray{"GB3-2501-02.0"};
  const Answer task = tray.offer(GENERATE(old_release, new_release));
  CHECK(task.at("/TaskState") == "Exception");
  CHECK(task.mentions("VerificationFailed"));
  CHECK(tray.activated() == "GB3-2501-02.0");
  CHECK(tray.truth("a1").flashes.at("compute.bmc") == 0);
}

TEST_CASE("a BMC's stepping stone must run before it counts, on the way up and on the way back") {
  NvidiaTray tray{"GB3-2501-02.0"};
  CHECK(tray.offer(older_release).at("/TaskState") == "Completed");
  CHECK(tray.offer(new_release).at("/TaskState") == "Exception");
  CHECK(tray.activated() == "GB3-2502-03.0");
  tray.offer(new_release);
  CHECK(tray.activated() == "GB200Nvl-25.08-B");

  CHECK(tray.offer(oldest_release).at("/TaskState") == "Exception");
  tray.offer(older_release);
  CHECK(tray.activated() == "GB3-2502-03.0");
  tray.offer(oldest_release);
  CHECK(tray.activated() == "GB3-2501-02.0");
  CHECK(tray.truth("a1").flashes.at("compute.bmc") == 4);
  CHECK(tray.truth("a1").outages.restarts == 4);
  CHECK(tray.violations().empty());
}

TEST_CASE("a bad release leaves its stepping stone sound") {
  NvidiaTray tray{"GB3-2501-02.0", BadRelease::wrong_version};
  tray.offer(older_release);
  CHECK(tray.activated() == "GB3-2502-03.0");
  tray.offer(new_release);
  CHECK(tray.activated() == "GB200Nvl-25.08-B1");
}

TEST_CASE("AMD's baseboard on the oldest release takes only the stepping stone") {
  const auto [generation, flashes] = GENERATE(table<Generation, int>({{older_release, 1}, {new_release, 0}}));
  Rack rack{tray_on(Model::helios, {{"bundle_active", "01.26.00.02"}})};
  rack.drain("a1");
  io::HttpRequest form =
      Rack::upload("a1", image_of(rack, Model::helios, "compute.bundle", generation), R"("ForceUpdate":true)");
  form.target = rack.get("a1-bmc", "/redfish/v1/UpdateService").at("/MultipartHttpPushUri");
  REQUIRE(rack.send(form).status == 202);
  rack.wait(15min);
  CHECK(rack.truth("a1").flashes.at("compute.bundle") == flashes);
}

TEST_CASE("a tray counts its drains and boots, and a new reason is no further drain") {
  Rack rack;
  rack.drain("a1");
  rack.drain("a1", "podwave: another reason");
  rack.activate("a1");
  rack.reboot("a1");
  rack.resume("a1");
  CHECK(rack.truth("a1").outages.drains == 1);
  rack.drain("a1");
  const Outages outages = rack.truth("a1").outages;
  CHECK(std::tuple{outages.drains, outages.boots, outages.power_cycles, outages.restarts} == std::tuple{2, 2, 1, 0});
  CHECK(rack.truth("a2").outages.drains == 0);
}

}  // namespace
}  // namespace podwave::emulator::testing
