#include "plans/base/text.hpp"

#include <catch2/catch.hpp>
#include <rapidcheck.h>

namespace podwave {
namespace {

TEST_CASE("splitting keeps empty pieces and joining puts them back") {
  CHECK(split(",a,,b", ',') == std::vector<std::string_view>{"", "a", "", "b"});
  CHECK(join(std::vector<std::string>{"", "a", "", "b"}, ",") == ",a,,b");
}

TEST_CASE("blanks and letter case can be set aside") {
  CHECK(trim(" \ta b\r\n") == "a b");
  CHECK(trim("  ").empty());
  CHECK(lower_case("GB200-É") == "gb200-É");
  CHECK(equal_ignoring_case("97.1F", "97.1f"));
  CHECK_FALSE(equal_ignoring_case("97.1F", "97.1"));
}

TEST_CASE("only the star is special in a pattern") {
  CHECK(matches_pattern("HGX_*_GPU_*", "HGX_FW_GPU_0"));
  CHECK(matches_pattern("*", ""));
  CHECK_FALSE(matches_pattern("ab*ba", "aba"));
  CHECK_FALSE(matches_pattern("GPU_?", "GPU_0"));
  CHECK_FALSE(matches_pattern("GPU", "GPU_0"));
}

TEST_CASE("printable text keeps UTF-8 and shows what a terminal would obey") {
  CHECK(printable("größe ✓") == "größe ✓");
  CHECK(printable("a\nb\x1b[2J") == "a b\\x1b[2J");
  CHECK(printable("\xc0\xaf\xed\xa0\x80\xc2\x9b") == R"(\xc0\xaf\xed\xa0\x80\xc2\x9b)");
  CHECK(printable("abcdef", 3) == "abc...");
}

TEST_CASE("printable text needs no second cleaning") {
  CHECK(rc::check([](const std::string& bytes) { RC_ASSERT(printable(printable(bytes)) == printable(bytes)); }));
}

TEST_CASE("counts are written for people") {
  CHECK(with_commas(999) == "999");
  CHECK(with_commas(12'100'800) == "12,100,800");
  CHECK(count_of(1, "pod") == "1 pod");
  CHECK(count_of(1400, "pod") == "1,400 pods");
}

}  // namespace
}  // namespace podwave
