#include "plans/loader/label_keys.hpp"

#include <fmt/core.h>

#include "plans/base/text.hpp"
#include "plans/unicode.hpp"

namespace podwave::loader {

void check_label_key(std::string_view key, Position at, Source& source) {
  constexpr std::size_t longest = 128;
  if (key.size() <= longest && is_word_in_any_script(key, "._-")) return;
  source.error(at, fmt::format("`{}` cannot be a name for a label; use up to {} letters, digits, `.`, `_` and `-`, and "
                               "begin with a letter or digit",
                               printable(key, longest), longest));
}

}  // namespace podwave::loader
