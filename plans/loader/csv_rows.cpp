#include "plans/loader/csv_rows.hpp"

#include <algorithm>

#include "plans/unicode.hpp"

namespace podwave::loader {
namespace {

/// Takes off what tells a spreadsheet that a cell is text. Returns whether there was any.
bool unmark(std::string& text) {
  if (text.starts_with('\'')) {
    text = tidy(text.substr(1, text.size() - (text.size() > 1 && text.ends_with('\'') ? 2 : 1)));
    return true;
  }
  if (!text.starts_with("=\"") || !text.ends_with('"') || text.size() < 3) return false;
  std::string inner;
  for (std::size_t at = 2; at + 1 < text.size(); ++at) {
    if (text[at] == '"') {
      ++at;
      // A lone quote makes it a longer formula.
      if (at + 1 == text.size() || text[at] != '"') return false;
    }
    inner += text[at];
  }
  text = tidy(inner);
  return true;
}

}  // namespace

std::size_t CsvRow::filled() const {
  return static_cast<std::size_t>(std::ranges::count(cells, Node::Kind::text, &Node::kind));
}

std::optional<CsvRow> CsvRows::next() {
  while (!rest_.empty()) {
    CsvRow row{.at = at_};
    do {
      take_cell(row);
    } while (take(separator_));
    take('\n');
    row.width = row.cells.size();
    while (!row.cells.empty() && row.cells.back().kind == Node::Kind::empty) row.cells.pop_back();
    row.cells.shrink_to_fit();
    if (!row.cells.empty()) return row;
  }
  return std::nullopt;
}

char CsvRows::take() {
  const char letter = rest_.front();
  rest_.remove_prefix(1);
  at_ = letter == '\n' ? Position{at_.line + 1, 1} : Position{at_.line, at_.column + 1};
  return letter;
}

bool CsvRows::take(char wanted) {
  if (!rest_.starts_with(wanted)) return false;
  take();
  return true;
}

void CsvRows::skip_spaces() {
  while (!at_cell_end() && (rest_.front() == ' ' || rest_.front() == '\t')) take();
}

bool CsvRows::at_cell_end() const {
  return rest_.empty() || rest_.front() == separator_ || rest_.front() == '\n';
}

/// From the opening quote to the end of the cell. Takes nothing if the quote does not close there.
std::optional<std::string> CsvRows::take_quoted() {
  const CsvRows before = *this;
  std::string text;
  take();
  while (!rest_.empty()) {
    const char letter = take();
    if (letter == '"' && !take('"')) {
      skip_spaces();
      if (at_cell_end()) return text;
      break;
    }
    text += letter;
  }
  *this = before;
  return std::nullopt;
}

void CsvRows::take_cell(CsvRow& row) {
  skip_spaces();
  const Position start = at_;
  std::string text;
  bool is_marked = false;
  if (rest_.starts_with("=\"")) text += take();
  if (rest_.starts_with('"')) {
    if (auto quoted = take_quoted()) {
      is_marked = !text.empty();
      text = std::move(*quoted);
    } else if (text.empty() && !row.bad_quote) {
      row.bad_quote = start;
    }
  }
  while (!at_cell_end()) text += take();
  text = tidy(text);
  if (is_marked || unmark(text)) row.marked.push_back(row.cells.size());
  row.cells.push_back(
      {.kind = text.empty() ? Node::Kind::empty : Node::Kind::text, .at = start, .text = std::move(text)});
}

}  // namespace podwave::loader
