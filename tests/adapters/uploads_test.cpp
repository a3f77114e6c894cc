#include <catch2/catch.hpp>

#include "tests/adapters/rig.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;

struct Upload {
  std::optional<Duration> acknowledged;
  Duration ended{};
};

Upload time_upload(Rig& rig, Action action, Duration should_take) {
  const auto bits = 8 * static_cast<double>(std::filesystem::file_size(action.target->image->file));
  action.upload_rate = Bandwidth{bits / std::chrono::duration<double>(should_take).count()};
  const Instant began = rig.now();
  rig.adapters->start(action);
  Upload upload;
  while (rig.now() < began + 24h) {
    for (const Report& report : rig.adapters->wait(began + 24h)) {
      if (std::holds_alternative<Intent>(report)) rig.adapters->proceed(action.id);
      if (std::holds_alternative<Uploaded>(report)) upload.acknowledged = rig.now() - began;
      if (const auto* outcome = std::get_if<Outcome>(&report)) {
        REQUIRE(std::holds_alternative<Success>(outcome->result));
        upload.ended = rig.now() - began;
        return upload;
      }
    }
  }
  FAIL("the action did not end");
  return upload;
}

}  // namespace

TEST_CASE("an upload to a BMC keeps to its rate, and gives it back before the flash") {
  Rig rig;
  const Upload upload = time_upload(rig, rig.action("compute.stage", "c1", "compute.hmc"), 30min);
  REQUIRE(upload.acknowledged);
  CHECK(*upload.acknowledged >= 30min);
  CHECK(*upload.acknowledged < 35min);
  CHECK(upload.ended - *upload.acknowledged > 11min);
}

TEST_CASE("a copy to a switch keeps to its rate") {
  Rig rig;
  const Upload upload = time_upload(rig, rig.action("switch.copy", "s1", "switch.os"), 10min);
  REQUIRE(upload.acknowledged);
  CHECK(*upload.acknowledged >= 10min);
  CHECK(upload.ended < 11min);
}

TEST_CASE("a device that fetches from its mirror gives the bandwidth back at once, and is not held to it") {
  Rig rig;
  const auto [step, device, component] = GENERATE(table<const char*, const char*, const char*>(
      {{"switch.copy", "s1", "switch.os"}, {"compute.nic_copy", "c1", "compute.nic"}}));
  const Upload upload = time_upload(rig, rig.with(rig.action(step, device, component), "image_from", "mirror"), 10min);
  REQUIRE(upload.acknowledged);
  CHECK(*upload.acknowledged < 10s);
  CHECK(upload.ended < 2min);
}

}  // namespace podwave::test
