#include "plans/base/numbers.hpp"

#include <cstdint>

#include <catch2/catch.hpp>

namespace podwave {
namespace {

TEST_CASE("an integer is read only if it is all of the text, and fits its type") {
  CHECK(integer_from<std::uint16_t>("00443") == 443);
  CHECK(integer_from<std::uint16_t>("FF00", 16) == 0xff00);
  for (const std::string_view text : {"", " 1", "1 ", "+1", "-1", "1.0", "0x1", "65536"}) {
    CAPTURE(text);
    CHECK_FALSE(integer_from<std::uint16_t>(text).has_value());
  }
}

}  // namespace
}  // namespace podwave
