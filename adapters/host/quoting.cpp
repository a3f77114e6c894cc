#include "adapters/host/quoting.hpp"

#include "adapters/access/parsing.hpp"

namespace podwave::adapters::host {

std::string quote(std::string_view text) {
  if (is_made_of(text, "-_./,:+@")) return std::string{text};
  std::string word = "'";
  for (const char letter : text) {
    if (letter == '\'') {
      word += R"('\'')";
    } else {
      word += letter;
    }
  }
  return word + '\'';
}

std::string command_line(std::span<const std::string> words) {
  std::string line;
  for (const std::string& word : words) {
    if (!line.empty()) line += ' ';
    line += quote(word);
  }
  return line;
}

}  // namespace podwave::adapters::host
