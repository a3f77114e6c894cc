#include "plans/ranges.hpp"

#include <set>

#include <catch2/catch.hpp>
#include <fmt/core.h>
#include <rapidcheck.h>

#include "plans/base/error.hpp"

namespace podwave {
namespace {

using Names = std::vector<std::string>;

TEST_CASE("ranges expand left to right and keep their padding") {
  CHECK(expand_ranges("r[01-02,7]-c[1-2]") == Names{"r01-c1", "r01-c2", "r02-c1", "r02-c2", "r7-c1", "r7-c2"});
  CHECK(expand_ranges("n[9-11]") == Names{"n9", "n10", "n11"});
  CHECK(expand_ranges("n[099-100].example") == Names{"n099.example", "n100.example"});
  CHECK(expand_ranges("plain") == Names{"plain"});
  CHECK(expand_ranges("a[1,3], b") == Names{"a1", "a3", "b"});
}

TEST_CASE("a bad or huge range is refused with its cause") {
  const auto [text, cause] = GENERATE(table<std::string, std::string>({
      {"c[1-", "has no `]`"},
      {"c1]", "has no `[`"},
      {"c[]", "hold numbers"},
      {"c[a-f]", "hold numbers"},
      {"c[1-2-3]", "hold numbers"},
      {"c[[1]]", "hold numbers"},
      {"c[0-18446744073709551615]", "hold numbers"},
      {"c[9-1]", "write 1-9"},
      {"c[1-03]", "not padded alike"},
      {"c[001-18]", "not padded alike"},
      {"c[1-99999999999]", "more than 1,000,000"},
      {"[1-2000]-[1-2000]", "more than 1,000,000"},
      {"a,,b", "empty"},
      {"", "empty"},
      {std::string(400, 'x'), "too long"},
  }));
  CAPTURE(text);
  CHECK_THROWS_AS(expand_ranges(text), InputError);
  CHECK_THROWS_WITH(expand_ranges(text), Catch::Contains(cause));
}

TEST_CASE("ranges are counted as they would expand") {
  for (const char* text : {"a", "a, b", "r[01-03,7]-c[1-2]", "a[1,2], b[5-9]x[3]", "n[ 8 - 11 ]"}) {
    CAPTURE(text);
    CHECK(count_in_ranges(text) == expand_ranges(text).size());
  }
  CHECK(count_in_ranges("a[0-999999999999999999][0-999999999999999999]") == 1'000'000);
}

TEST_CASE("names fold on their last number, in order of first appearance") {
  CHECK(fold_ranges(Names{"r2-s3", "r1-c02", "r1-c01", "head", "r1-c03", "r1-c07", "r1-c01"}) ==
        "r2-s3, r1-c[01-03,07], head");
  CHECK(fold_ranges(Names{"n9-bmc", "n10-bmc"}) == "n[9-10]-bmc");
  CHECK(fold_ranges(Names{"n", "n1", "n2"}) == "n, n[1-2]");
  CHECK(fold_ranges(Names{}).empty());
}

TEST_CASE("folded names expand to the same names") {
  CHECK(rc::check([](const std::vector<unsigned char>& draws) {
    Names names{"head"};
    for (const unsigned draw : draws) names.push_back(fmt::format("r{}-c{:0{}}", draw % 2, draw / 6, 1 + draw % 3));
    const Names again = expand_ranges(fold_ranges(names));
    const std::set<std::string> unique(names.begin(), names.end());
    RC_ASSERT(again.size() == unique.size());
    RC_ASSERT(std::set<std::string>(again.begin(), again.end()) == unique);
  }));
}

}  // namespace
}  // namespace podwave
