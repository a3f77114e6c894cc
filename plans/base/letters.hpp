#pragma once

#include <array>
#include <string_view>

namespace podwave {

/// A set of bytes. `find_first_of` searches its argument again for every letter of the text; this looks each up.
class Letters {
 public:
  explicit constexpr Letters(std::string_view members) { add(members); }

  [[nodiscard]] constexpr Letters with(std::string_view others) const {
    Letters more = *this;
    more.add(others);
    return more;
  }
  [[nodiscard]] constexpr bool has(char letter) const { return members_[static_cast<unsigned char>(letter)]; }
  /// How many members the text begins with.
  [[nodiscard]] constexpr std::size_t span_of(std::string_view text) const { return span(text, true); }
  /// The place of the first member, or else the text's size.
  [[nodiscard]] constexpr std::size_t span_before(std::string_view text) const { return span(text, false); }

 private:
  constexpr void add(std::string_view letters) {
    for (const char letter : letters) members_[static_cast<unsigned char>(letter)] = true;
  }
  [[nodiscard]] constexpr std::size_t span(std::string_view text, bool of_members) const {
    std::size_t length = 0;
    while (length < text.size() && has(text[length]) == of_members) ++length;
    return length;
  }

  std::array<bool, 256> members_{};
};

inline constexpr Letters whitespace{" \t\r\n"};
inline constexpr Letters alphanumerics{"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"};

}  // namespace podwave
