#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace podwave {

/// The candidate that `word` is most likely a slip for, if any is near enough.
std::optional<std::string_view> nearest(std::string_view word, std::span<const std::string_view> candidates);

/// "did you mean `bake`?", or failing that "expected `a`, `b` or `c`".
std::string suggest(std::string_view word, std::span<const std::string_view> candidates);

}  // namespace podwave
