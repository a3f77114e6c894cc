#include "adapters/host/quoting.hpp"

#include "plans/base/letters.hpp"

namespace podwave::adapters::host {

std::string quote(std::string_view text) {
  static constexpr Letters harmless = alphanumerics.with("-_./,:+@");
  if (!text.empty() && harmless.span_of(text) == text.size()) return std::string{text};
  std::string word;
  word.reserve(text.size() + 2);
  word += '\'';
  for (auto mark = text.find('\''); mark != std::string_view::npos; mark = text.find('\'')) {
    word.append(text.substr(0, mark)).append(R"('\'')");
    text.remove_prefix(mark + 1);
  }
  word.append(text).append("'");
  return word;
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
