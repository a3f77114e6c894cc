#include "adapters/images/images.hpp"

#include <catch2/catch.hpp>

#include "adapters/adapters.hpp"
#include "plans/base/digest.hpp"
#include "plans/base/error.hpp"
#include "plans/base/files.hpp"

namespace podwave {

using Catch::Matchers::Contains;

TEST_CASE("each image that is missing, unreadable or another one is named once") {
  const ScratchFolder folder;
  write_file(folder / "a-good", "one");
  write_file(folder / "b-wrong", "two");
  std::filesystem::create_directory(folder / "d-folder");
  std::vector<Target> targets{{.packages = {"driver=1"}}};
  for (const char* name : {"a-good", "b-wrong", "b-wrong", "c-missing", "d-folder"}) {
    targets.push_back({.image = Image{folder / name, sha256("one")}});
  }
  const auto problems = check_images(targets);
  REQUIRE(problems.size() == 3);
  CHECK_THAT(problems[0], Contains("b-wrong") && Contains(sha256("one")) && Contains(sha256("two")));
  CHECK_THAT(problems[1], Contains("c-missing") && Contains("No such file"));
  CHECK_THAT(problems[2], Contains("d-folder"));
}

TEST_CASE("a password is its file less the last line break") {
  const ScratchFolder folder;
  write_file(folder / "password", " two words \r\n");
  write_file(folder / "empty", "\n");
  CHECK(read_password({.password_file = folder / "password"}).reveal() == " two words ");
  CHECK_THROWS_AS(read_password({.password_file = folder / "empty"}), InputError);
  CHECK_THROWS_WITH(read_password({.user = "admin", .key_file = "key"}), Contains("password_file"));
}

}  // namespace podwave
