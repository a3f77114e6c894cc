#include "tests/support/skipping.hpp"

#include <cstdlib>

#include <fmt/core.h>

namespace podwave::test {

void skip(std::string_view reason) {
  fmt::print("SKIPPED: {}\n", reason);
}

std::optional<std::filesystem::path> capture_or_skip(const std::filesystem::path& name) {
  const char* folder = std::getenv("PODWAVE_CAPTURES");
  auto path = std::filesystem::absolute(folder != nullptr ? folder : "../shared/captures") / name;
  if (std::filesystem::exists(path)) return path;
  skip(fmt::format("no capture at {}", path.string()));
  return std::nullopt;
}

}  // namespace podwave::test
