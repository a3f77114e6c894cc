#include <fstream>

#include <catch2/catch.hpp>

#include "adapters/io/seal.hpp"
#include "plans/base/digest.hpp"
#include "tests/adapters/transports/small_lab.hpp"

// Only the bytes that a cached image's path names are ever sent whole.
namespace podwave::test {
namespace {

namespace fs = std::filesystem;
using Kind = io::Fault::Kind;

enum class Way { form, body, sftp };

struct SealedUpload : SmallLab {
  /// More than the sockets' buffers hold.
  static constexpr std::size_t size = 48'000'000;

  SealedUpload() {
    static const std::string digest = sha256(std::string(size, '\0'));
    file = folder / "sha256" / digest / "image";
    write_file(file, "");
    fs::resize_file(file, size);
  }

  io::Task<std::optional<io::Fault>> send(Way way) {
    if (way == Way::sftp) co_return co_await ssh->put(host_by_key(), file, "/images/a", ample);
    io::HttpRequest post = upload(file);
    if (way == Way::body) {
      post.form.clear();
      post.file = file;
      post.content_type = "application/octet-stream";
    }
    const io::HttpResult reply = co_await http->send(std::move(post));
    if (!reply) co_return reply.error();
    co_return std::nullopt;
  }

  std::optional<io::Fault> send_during(Way way, const std::function<void()>& change) {
    std::optional<std::optional<io::Fault>> outcome;
    runtime->spawn(keep_result(send(way), outcome));
    run_until([&] { return hosts.uploads_under_way == 1; });
    change();
    run_until([&] { return outcome && hosts.uploads_under_way == 0; });
    return *outcome;
  }

  /// In place, and with its size and modification time as they were.
  void alter_last_byte() const {
    const auto modified = fs::last_write_time(file);
    std::fstream{file, std::ios::in | std::ios::out}.seekp(size - 1).put('x');
    fs::last_write_time(file, modified);
  }

  [[nodiscard]] std::size_t arrived() const { return hosts.files.size() + hosts.requests.size(); }

  fs::path file;
};

TEST_CASE_METHOD(SealedUpload, "a cached image that is altered during an upload never arrives") {
  const Way way = GENERATE(Way::form, Way::body, Way::sftp);
  require_fault(send_during(way, [&] { alter_last_byte(); }), Kind::refused, "the cached copy of image is damaged");
  CHECK(arrived() == 0);
}

TEST_CASE_METHOD(SealedUpload, "a cached image that is altered or swapped between uploads is not begun") {
  const Way way = GENERATE(Way::form, Way::sftp);
  REQUIRE_FALSE(io::find_broken_seal(file));
  SECTION("altered") {
    alter_last_byte();
  }
  SECTION("swapped") {
    write_file(file, "another");
  }
  SECTION("emptied") {
    fs::resize_file(file, 0);
  }
  require_fault(finish(send(way)), Kind::refused, "expected sha256");
  CHECK(hosts.knocks == 0);
}

TEST_CASE_METHOD(SealedUpload, "an upload goes on with the checked bytes when another file takes their name") {
  require_success(send_during(Way::sftp, [&] { write_file(file, "another"); }));
  CHECK(hosts.files.at("/images/a").digest() == io::digest_in(file));
}

}  // namespace
}  // namespace podwave::test
