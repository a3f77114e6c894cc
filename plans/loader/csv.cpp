#include "plans/loader/csv.hpp"

#include <algorithm>

#include "plans/base/text.hpp"

namespace podwave::loader {
namespace {

char separator_of(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\n,;"), text.size()));
  const std::string_view header = text.substr(0, text.find('\n'));
  return std::ranges::max({',', ';', '\t'}, {}, [&](char each) { return std::ranges::count(header, each); });
}

class CsvReader {
 public:
  CsvReader(std::string_view text, Source& source) : rest_(text), separator_(separator_of(text)), source_(source) {}

  std::optional<std::vector<Node>> rows() {
    std::vector<Node> all;
    while (!rest_.empty()) {
      Node row{.kind = Node::Kind::list, .at = at_};
      do {
        auto next = cell();
        if (!next) return std::nullopt;
        row.children.push_back(std::move(*next));
      } while (take(separator_));
      take('\n');
      const auto has_text = [](const Node& each) { return each.kind == Node::Kind::text; };
      if (std::ranges::any_of(row.children, has_text)) all.push_back(std::move(row));
    }
    return all;
  }

 private:
  char take() {
    const char letter = rest_.front();
    rest_.remove_prefix(1);
    at_ = letter == '\n' ? Position{at_.line + 1, 1} : Position{at_.line, at_.column + 1};
    return letter;
  }

  bool take(char wanted) {
    if (!rest_.starts_with(wanted)) return false;
    take();
    return true;
  }

  void skip_spaces() {
    while (rest_.starts_with(' ')) take();
  }

  [[nodiscard]] bool at_cell_end() const {
    return rest_.empty() || rest_.front() == separator_ || rest_.front() == '\n';
  }

  /// Reads from after the opening quote to the end of the cell.
  bool take_quoted(std::string& text) {
    while (!rest_.empty()) {
      const char letter = take();
      if (letter == '"' && !take('"')) {
        skip_spaces();
        return at_cell_end();
      }
      text += letter;
    }
    return false;
  }

  std::optional<Node> cell() {
    skip_spaces();
    const Position start = at_;
    std::string text;
    if (take('"') && !take_quoted(text)) {
      source_.error(start, "this quote is not closed at the end of its cell; close it, and double any quote inside");
      return std::nullopt;
    }
    while (!at_cell_end()) text += take();
    text = std::string{trim(text)};
    return Node{.kind = text.empty() ? Node::Kind::empty : Node::Kind::text, .at = start, .text = std::move(text)};
  }

  std::string_view rest_;
  char separator_;
  Source& source_;
  Position at_;
};

}  // namespace

std::optional<std::vector<Node>> parse_csv(std::string_view text, Source& source) {
  return CsvReader{text, source}.rows();
}

}  // namespace podwave::loader
