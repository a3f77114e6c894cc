#include "cli/render/layout.hpp"

#include <catch2/catch.hpp>

namespace podwave::test {
namespace {

using BrokenLine = std::vector<std::string>;

TEST_CASE("a line that is too long for a terminal is broken between words, and goes on indented") {
  CHECK(cli::wrapped("it fits", 7) == BrokenLine{"it fits"});
  CHECK(cli::wrapped("  one two three four", 13) == BrokenLine{"  one two", "    three", "    four"});
  CHECK(cli::wrapped("0123456789abcdef", 8) == BrokenLine{"0123456789abcdef"});
}

TEST_CASE("a table's row that is too long goes on under its last column") {
  CHECK(cli::wrapped("p001  failed  the host did not boot", 24) ==
        BrokenLine{"p001  failed  the host", "              did not", "              boot"});
}

TEST_CASE("a command is never broken, so that it can be copied") {
  CHECK(cli::wrapped("then run `podwave lab serve` there", 20) ==
        BrokenLine{"then run", "  `podwave lab serve`", "  there"});
  CHECK(cli::wrapped("To go on: podwave apply new.plan", 20) == BrokenLine{"To go on:", "  podwave apply new.plan"});
}

}  // namespace
}  // namespace podwave::test
