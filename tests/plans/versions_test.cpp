#include <catch2/catch.hpp>

#include "plans/release.hpp"

namespace podwave {

TEST_CASE("a version is the same in a device's spelling and in its package's, and in no other") {
  const auto [device, package, same] = GENERATE(table<std::string, std::string, bool>({
      {"gb200nvl-24.08-2", " GB200Nvl-24.08-2", true},
      {"312e3041", "1.0A", true},
      {"312e3041", "1.0B", false},
      {"3131", "11", false},
      {"0x00 0x0c 0x06 0x04", "C_06_04", true},
      {"0x00 0x0b 0x06 0x04", "C_06_04", false},
      {"0x01 0x0c 0x06 0x04", "C_06_04", false},
      {"0x11", "11", false},
      {"35_2014_4652", "35.2014.4652", true},
      {"35_2014_4652", "35.2014.465", false},
      {"02.04.12", "2.04.12", true},
      {"010", "10", false},
      {"1.01", "1.1", false},
      {"1.10", "1.1", false},
      // It may as well be 0.B2, so a release must name both.
      {"0.112", "0.1C", false},
  }));
  CAPTURE(device, package);
  CHECK(same_version(device, package) == same);
  CHECK(same_version(package, device) == same);
}

}  // namespace podwave
