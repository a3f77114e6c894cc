#include "plans/base/address.hpp"

#include <catch2/catch.hpp>

namespace podwave {
namespace {

TEST_CASE("an address is written as in a URL") {
  CHECK(to_string(Address{"bmc.example", 443}) == "bmc.example:443");
  CHECK(to_string(Address{"::1", 22}) == "[::1]:22");
}

TEST_CASE("only literal loopback addresses count as loopback") {
  for (const char* host : {"127.0.0.1", "127.255.3.4", "::1"}) CHECK(is_loopback(host));
  for (const char* host : {"localhost", "127.0.0.1.example", "127.1", "192.0.2.1", "0.0.0.0", "::", ""}) {
    CAPTURE(host);
    CHECK_FALSE(is_loopback(host));
  }
}

}  // namespace
}  // namespace podwave
