#include "tests/support/skipping.hpp"

#include <cstdlib>
#include <stdexcept>

#include <fmt/core.h>

namespace podwave::test {

void skip(std::string_view reason) {
  fmt::print("SKIPPED: {}\n", reason);
}

void skip_without_service(std::string_view reason) {
  const char* required = std::getenv("PODWAVE_REQUIRE_SERVICES");
  if (required != nullptr && std::string_view{required} == "1") {
    throw std::runtime_error{fmt::format("PODWAVE_REQUIRE_SERVICES is set, but {}", reason)};
  }
  skip(reason);
}

std::optional<std::filesystem::path> capture_or_skip(const std::filesystem::path& name) {
  const char* folder = std::getenv("PODWAVE_CAPTURES");
  const auto path = std::filesystem::absolute(folder != nullptr ? folder : "../shared/captures") / name;
  if (std::filesystem::exists(path)) return path;
  skip(fmt::format("no capture at {}", path.string()));
  return std::nullopt;
}

}  // namespace podwave::test
