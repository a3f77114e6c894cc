#include "plans/base/files.hpp"

#include <fstream>
#include <future>

#include <catch2/catch.hpp>

namespace podwave {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;

TEST_CASE("a file with holes is read as its bytes") {
  const ScratchFolder folder;
  write_file(folder / "sparse", "head");
  std::filesystem::resize_file(folder / "sparse", 300'001);
  std::ofstream{folder / "sparse", std::ios::app} << "middle";
  std::filesystem::resize_file(folder / "sparse", 700'003);
  std::string expected(700'003, '\0');
  expected.replace(0, 4, "head").replace(300'001, 6, "middle");
  const bool is_same = read_file(folder / "sparse") == expected;
  CHECK(is_same);
}

TEST_CASE("writing makes the folder, replaces the whole file and leaves nothing else") {
  const ScratchFolder folder;
  write_file(folder / "a/b", "a longer text");
  write_file(folder / "a/b", std::string_view{"x\0y", 3});
  CHECK(read_file(folder / "a/b") == std::string_view{"x\0y", 3});
  CHECK(std::distance(fs::directory_iterator{folder / "a"}, {}) == 1);
}

TEST_CASE("threads that write one file at once all succeed") {
  const ScratchFolder folder;
  const auto write_often = [&](char letter) {
    for (int count = 0; count < 50; ++count) write_file(folder / "shared", std::string(1000, letter));
  };
  auto other = std::async(std::launch::async, write_often, 'a');
  CHECK_NOTHROW(write_often('b'));
  CHECK_NOTHROW(other.get());
  const std::string text = read_file(folder / "shared");
  CHECK(text == std::string(1000, text.at(0)));
}

TEST_CASE("a secret file is its owner's alone, also where it replaces an open one") {
  const ScratchFolder folder;
  write_file(folder / "secret", "old");
  write_file(folder / "secret", "new", Access::owner_only);
  CHECK(fs::status(folder / "secret").permissions() == (fs::perms::owner_read | fs::perms::owner_write));
}

TEST_CASE("a file that cannot be read or written is named, with the cause") {
  const ScratchFolder folder;
  write_file(folder / "file", "12345");
  CHECK_THROWS_WITH(read_file(folder / "gone"), Contains("gone") && Contains("No such file"));
  CHECK_THROWS_WITH(read_file(folder.path()), Contains("Is a directory"));
  CHECK_THROWS_WITH(read_file(folder / "file", 4), Contains("larger than 4 bytes"));
  CHECK_THROWS_WITH(write_file(folder / "file/below", ""), Contains("file/below") && Contains("Not a directory"));
}

TEST_CASE("a scratch folder goes with all that it holds") {
  fs::path path;
  {
    const ScratchFolder folder;
    path = folder.path();
    write_file(folder / "a/b", "text");
  }
  CHECK_FALSE(fs::exists(path));
}

}  // namespace
}  // namespace podwave
