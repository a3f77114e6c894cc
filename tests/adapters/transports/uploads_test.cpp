#include <catch2/catch.hpp>

#include "tests/adapters/transports/small_lab.hpp"

// What holds for uploads by HTTPS and by SFTP alike.
namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using emulator::Service;
using Kind = io::Fault::Kind;

/// More than the sockets' buffers hold.
constexpr std::size_t large_image = 48'000'000;

io::Task<std::optional<io::Fault>> send_image(SmallLab& lab, Service service) {
  const auto file = lab.folder / "image";
  if (service == Service::ssh) co_return co_await lab.ssh->put(lab.host_by_key(), file, "/images/a", ample);
  const io::HttpResult reply = co_await lab.http->send(lab.upload(file));
  if (!reply) co_return reply.error();
  co_return std::nullopt;
}

void make_image(const SmallLab& lab, std::size_t size) {
  write_file(lab.folder / "image", "");
  std::filesystem::resize_file(lab.folder / "image", size);
}

bool nothing_has_arrived(const SmallLab& lab) {
  return lab.hosts.files.empty() && lab.hosts.requests.empty();
}

TEST_CASE("an upload goes at the host's pace, in site time") {
  SmallLab lab{{}, 10'000};
  make_image(lab, 3'600'000);
  lab.hosts.bytes_per_second = 1000;
  const Instant start = lab.runtime->now();
  require_success(lab.finish(send_image(lab, GENERATE(Service::https, Service::ssh))));
  CHECK(lab.runtime->now() - start >= 1h);
  CHECK(lab.hosts.uploads_under_way == 0);
}

TEST_CASE("an upload that stalls ends", "[long]") {
  SmallLab lab{{.stalling = 1s}};
  make_image(lab, large_image);
  lab.hosts.bytes_per_second = 1;
  require_fault(lab.finish(send_image(lab, GENERATE(Service::https, Service::ssh))), Kind::lost, "the upload stalled");
  CHECK(nothing_has_arrived(lab));
}

TEST_CASE("an upload that is cut short has no effect, and the host learns of its end") {
  SmallLab lab;
  make_image(lab, large_image);
  std::optional<std::optional<io::Fault>> outcome;
  lab.runtime->spawn(keep_result(send_image(lab, GENERATE(Service::https, Service::ssh)), outcome));
  lab.run_until([&] { return lab.hosts.uploads_under_way == 1; });
  const auto has_ended = [&] { return outcome && lab.hosts.uploads_under_way == 0; };

  SECTION("by the host going down") {
    lab.hosts.down.insert("127.1.2.3");
    lab.run_until(has_ended);
    require_fault(*outcome, Kind::lost, "the connection was closed");
  }
  SECTION("by the file shrinking") {
    std::filesystem::resize_file(lab.folder / "image", 1);
    lab.run_until(has_ended);
    require_fault(*outcome, Kind::refused, "it shrank");
  }
  SECTION("by a shutdown") {
    lab.runtime->shutdown();
    CHECK(lab.hosts.uploads_under_way == 0);
  }
  CHECK(nothing_has_arrived(lab));
}

}  // namespace
}  // namespace podwave::test
