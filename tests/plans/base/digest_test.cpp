#include "plans/base/digest.hpp"

#include <catch2/catch.hpp>

#include "plans/base/error.hpp"
#include "plans/base/files.hpp"

namespace podwave {
namespace {

TEST_CASE("digests match the standard's examples") {
  CHECK(sha256("") == "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855");
  CHECK(sha256("abc") == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

TEST_CASE("a file's digest covers all of its pieces") {
  const ScratchFolder folder;
  write_file(folder / "image", std::string(1'000'000, 'a'));
  CHECK(sha256_of_file(folder / "image") == "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0");
  CHECK_THROWS_AS(sha256_of_file(folder / "gone"), InputError);
}

}  // namespace
}  // namespace podwave
