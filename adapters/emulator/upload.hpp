#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace podwave::emulator {

/// An uploaded file. Devices decide by its start and its size, so the rest is not kept.
struct Upload {
  static constexpr std::size_t head_size = std::size_t{64} << 10;

  std::uint64_t size = 0;
  std::string head;
  /// Gives the SHA-256 of the whole. Empty for a web request that came in process.
  std::function<std::string()> digest;
};

}  // namespace podwave::emulator
