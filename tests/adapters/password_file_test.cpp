#include <catch2/catch.hpp>

#include "adapters/adapters.hpp"
#include "plans/base/error.hpp"
#include "plans/base/files.hpp"

namespace podwave {

using Catch::Matchers::Contains;

TEST_CASE("a password is its file less the last line break") {
  const ScratchFolder folder;
  write_file(folder / "password", " two words \r\n");
  write_file(folder / "empty", "\n");
  CHECK(read_password({.password_file = folder / "password"}).reveal() == " two words ");
  CHECK_THROWS_AS(read_password({.password_file = folder / "empty"}), InputError);
  CHECK_THROWS_WITH(read_password({.user = "admin", .key_file = "key"}), Contains("password_file"));
}

}  // namespace podwave
