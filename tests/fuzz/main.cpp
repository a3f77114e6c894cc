#include <cstdint>
#include <cstdlib>

#include "tests/fuzz/targets.hpp"

/// $PODWAVE_PARSERS chooses the target.
// NOLINTNEXTLINE(readability-identifier-naming): the name is libFuzzer's.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using podwave::test::Parsers;
  static const char* const name = std::getenv("PODWAVE_PARSERS");
  static const Parsers parsers = podwave::parse_enum<Parsers>(name != nullptr ? name : "").value();
  podwave::test::feed(parsers, {reinterpret_cast<const char*>(data), size});
  return 0;
}
