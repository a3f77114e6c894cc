#include <atomic>
#include <fstream>
#include <future>

#include <catch2/catch.hpp>
#include <sys/stat.h>

#include "adapters/images/cache.hpp"
#include "adapters/images/receipts.hpp"
#include "plans/base/digest.hpp"
#include "plans/base/error.hpp"
#include "plans/base/files.hpp"

namespace podwave {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;
using CacheOutcome = ImageCache::Outcome;

struct CacheBench {
  CacheBench() { write_file(original, "one"); }

  [[nodiscard]] ImageCache cache(FetchUrl fetch = {}, CacheLimits limits = {}) const {
    return {folder / "cache", std::move(fetch), limits};
  }
  [[nodiscard]] Image image(const std::string& origin, std::string_view content = "one") const {
    Image made{fs::path{origin}.filename(), sha256(content), origin};
    made.file = cache().path_of(made);
    return made;
  }

  ScratchFolder folder;
  fs::path original = folder / "fw.bin";
  std::string url = "https://store.invalid/fw.bin";
};

TEST_CASE_METHOD(CacheBench, "a cached image is a read-only copy under its digest and its name") {
  const Image fw = image(original);
  CHECK(cache().secure(fw) == CacheOutcome::copied);
  CHECK(fw.file == folder / "cache/sha256" / sha256("one") / "fw.bin");
  CHECK(fs::symlink_status(fw.file).permissions() == fs::perms{0444});
  std::ofstream{original} << "two";
  CHECK(cache().secure(fw) == CacheOutcome::was_there);
  CHECK(read_file(fw.file) == "one");

  write_file(fw.file, "bad");
  CHECK_THROWS_WITH(cache().secure(fw), Contains("is damaged, and") && Contains("found " + sha256("two")));
  write_file(original, "one");
  CHECK(cache().secure(fw) == CacheOutcome::repaired);
  CHECK(read_file(fw.file) == "one");
}

TEST_CASE_METHOD(CacheBench, "a copy has a receipt from when it passes until it changes or is removed") {
  const Image fw = image(original);
  cache().secure(fw);
  CHECK(cache().secure(fw) == CacheOutcome::was_there);
  CHECK(has_receipt(fw.file));

  fs::permissions(fw.file, fs::perms::owner_all);
  std::ofstream{fw.file} << "two";
  CHECK_FALSE(has_receipt(fw.file));
  CHECK(verify_copy(fw.file));
  CHECK_FALSE(has_receipt(fw.file));

  std::ofstream{fw.file} << "one";
  std::stop_source stopped;
  stopped.request_stop();
  CHECK(verify_copy(fw.file, stopped.get_token()));
  CHECK_FALSE(has_receipt(fw.file));
  CHECK_FALSE(verify_copy(fw.file));
  CHECK(has_receipt(fw.file));

  CHECK(cache().remove(cache().entries().at(0)));
  CHECK_FALSE(fs::exists(folder / "cache/verified" / fw.sha256));
}

TEST_CASE_METHOD(CacheBench, "a sparse image stays sparse in the cache") {
  fs::resize_file(original, 8'000'000);
  std::ofstream{original, std::ios::app} << "middle";
  fs::resize_file(original, 16'000'000);
  const Image fw = image(original, read_file(original));
  cache().secure(fw);
  CHECK(sha256_of_file(fw.file) == fw.sha256);
  struct stat copy {};
  struct stat source {};
  REQUIRE((stat(fw.file.c_str(), &copy) == 0 && stat(original.c_str(), &source) == 0));
  CHECK(copy.st_blocks < source.st_blocks + 2000);
}

TEST_CASE_METHOD(CacheBench, "an image that cannot be had or stored leaves nothing in the cache") {
  SECTION("a missing one") {
    CHECK_THROWS_WITH(cache().secure(image(folder / "gone")), Contains("gone: No such file"));
  }
  SECTION("another one") {
    CHECK_THROWS_WITH(cache().secure(image(original, "two")), Contains("expected sha256 " + sha256("two")));
  }
  SECTION("a pipe") {
    REQUIRE(mkfifo((folder / "pipe").c_str(), 0600) == 0);
    CHECK_THROWS_WITH(cache().secure(image(folder / "pipe")), Contains("not a plain file"));
  }
  SECTION("an endless one") {
    const auto endless = [](const std::string& /*url*/, const TakePiece& take) {
      for (;;) take("more");
    };
    CHECK_THROWS_WITH(cache(endless, {.largest_image = 1000}).secure(image(url)), Contains("more than 1,000 bytes"));
  }
  SECTION("with no room") {
    CHECK_THROWS_WITH(cache({}, {.spare_room = ~std::uintmax_t{0}}).secure(image(original)), Contains("No space left"));
  }
  CHECK(cache().entries().empty());
}

TEST_CASE_METHOD(CacheBench, "two that want one image at once fetch it once, and none sees half of it") {
  const Image fw = image(url);
  std::atomic<int> fetches = 0;
  std::future<CacheOutcome> second;
  const auto fetch = [&](const std::string& /*url*/, const TakePiece& take) {
    ++fetches;
    take("one");
  };
  const auto fetch_slowly = [&](const std::string& /*url*/, const TakePiece& take) {
    take("on");
    CHECK_FALSE(fs::exists(fw.file));
    second = std::async(std::launch::async, [&] { return cache(fetch).secure(fw); });
    CHECK(second.wait_for(std::chrono::milliseconds{100}) == std::future_status::timeout);
    take("e");
  };
  // What a killed process left.
  write_file(fw.file.parent_path() / ".draft-killed", "o");
  CHECK(cache(fetch_slowly).secure(fw) == CacheOutcome::copied);
  CHECK(second.get() == CacheOutcome::was_there);
  CHECK(fetches == 0);
  CHECK(cache().entries().at(0).bytes == 3);
}

TEST_CASE_METHOD(CacheBench, "an image that is used after it was chosen for removal stays") {
  const Image fw = image(original);
  cache().secure(fw);
  fs::last_write_time(fw.file.parent_path(), fs::file_time_type::clock::now() - std::chrono::hours{1});
  const CacheEntry chosen = cache().entries().at(0);
  cache().secure(fw);
  CHECK_FALSE(cache().remove(chosen));
  CHECK(cache().remove(cache().entries().at(0)));
  CHECK(cache().entries().empty());
}

}  // namespace
}  // namespace podwave
