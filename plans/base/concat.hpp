#pragma once

#include <array>
#include <string>
#include <string_view>

namespace podwave {

/// Adds the pieces to `text`, which none of them may view. For hot paths: it is several times quicker than formatting.
template <class... Pieces>
void append(std::string& text, const Pieces&... pieces) {
  const std::array views{std::string_view(pieces)...};
  std::size_t end = text.size();
  std::size_t size = end;
  for (const std::string_view view : views) size += view.size();
  text.resize(size);
  for (const std::string_view view : views) end += view.copy(text.data() + end, view.size());
}

template <class... Pieces>
std::string concat(const Pieces&... pieces) {
  std::string text;
  append(text, pieces...);
  return text;
}

}  // namespace podwave
