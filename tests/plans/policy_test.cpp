#include "plans/policy.hpp"

#include <catch2/catch.hpp>

namespace podwave {
namespace {

TEST_CASE("a share is exact where floating point would not be") {
  CHECK(Share{2900}.of_rounded_down(100) == 29);
  CHECK(Share{700}.of_rounded_up(100) == 7);
  CHECK(Share{8800}.of_rounded_up(72) == 64);
}

TEST_CASE("a limit's share rounds down, but never below one") {
  CHECK(Limit{.share = Share{2500}}.of(1403) == 350);
  CHECK(Limit{.share = Share{200}}.of(6) == 1);
}

TEST_CASE("a limit's count stands alone or caps its share") {
  CHECK(Limit{.count = 0}.of(100) == 0);
  CHECK(Limit{.count = 7}.of(100) == 7);
  CHECK(Limit{.share = Share{2500}, .count = 40}.of(1400) == 40);
  CHECK(Limit{.share = Share{2500}, .count = 40}.of(100) == 25);
}

}  // namespace
}  // namespace podwave
