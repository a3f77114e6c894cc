#include "cli/render/layout.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "plans/base/text.hpp"
#include "plans/ranges.hpp"

namespace podwave::cli {
namespace {

std::size_t width_of(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; }));
}

/// A command counts as one word: in backquotes, or where it ends a line after a colon or a gap.
std::size_t end_of_word(std::string_view text, std::size_t begin) {
  const std::string_view before = text.substr(0, begin);
  if (text.substr(begin).starts_with("podwave ") && (before.ends_with(": ") || before.ends_with("  ")))
    return text.size();
  const std::size_t closing = text[begin] == '`' ? text.find('`', begin + 1) : std::string_view::npos;
  return std::min(text.find(' ', closing == std::string_view::npos ? begin : closing), text.size());
}

std::size_t hanging_indent(std::string_view text, std::size_t indent, std::size_t width) {
  const std::size_t gap = text.rfind("  ");
  const std::size_t last_column = gap == std::string_view::npos ? 0 : width_of(text.substr(0, gap + 2));
  return last_column > indent && last_column <= width * 2 / 3 ? last_column : indent + 2;
}

}  // namespace

std::vector<std::string> wrapped(std::string_view text, std::size_t width) {
  const std::size_t indent = text.find_first_not_of(' ');
  if (indent == std::string_view::npos || width_of(text) <= width) return {std::string{text}};
  const std::size_t hanging = hanging_indent(text, indent, width);
  std::size_t done = end_of_word(text, indent);
  std::vector<std::string> lines{std::string{text.substr(0, done)}};
  for (std::size_t word = text.find_first_not_of(' ', done); word != std::string_view::npos;
       word = text.find_first_not_of(' ', done)) {
    const std::size_t end = end_of_word(text, word);
    if (width_of(lines.back()) + width_of(text.substr(done, end - done)) > width) {
      lines.emplace_back(hanging, ' ');
      done = word;
    }
    lines.back() += text.substr(done, end - done);
    done = end;
  }
  return lines;
}

void Table::add(std::vector<std::string> cells, Tone tone) {
  for (std::string& cell : cells) cell = printable(cell);
  rows_.emplace_back(std::move(cells), tone);
}

Lines Table::lines(std::size_t indent) const {
  std::vector<std::size_t> widths;
  for (const auto& [cells, tone] : rows_) {
    widths.resize(std::max(widths.size(), cells.size()));
    // A row's last cell may run on without widening its column.
    for (std::size_t column = 0; column + 1 < cells.size(); ++column) {
      widths[column] = std::max(widths[column], width_of(cells[column]));
    }
  }
  Lines lines;
  for (const auto& [cells, tone] : rows_) {
    std::string text(indent, ' ');
    for (std::size_t column = 0; column < cells.size(); ++column) {
      text += cells[column];
      if (column + 1 < cells.size()) text.append(widths[column] - width_of(cells[column]) + 2, ' ');
    }
    text.erase(text.find_last_not_of(' ') + 1);
    lines.push_back({std::move(text), tone});
  }
  return lines;
}

std::string brief_names(std::vector<std::string> names) {
  constexpr std::size_t longest = 60;
  // So many take long to fold, and seldom fit.
  constexpr std::size_t most_folded = 5000;
  if (names.size() > most_folded) {
    std::ranges::partial_sort(names, names.begin() + 2);
  } else {
    std::ranges::sort(names);
    std::string folded = fold_ranges(names);
    if (folded.size() <= longest || names.size() < 4) return folded;
  }
  return fmt::format("{}, {} and {} more", names[0], names[1], with_commas(names.size() - 2));
}

Lines NamesByText::lines(Tone tone) const {
  Lines lines;
  for (const auto& [text, names] : names_) lines.push_back({fmt::format("  {}: {}", brief_names(names), text), tone});
  std::ranges::sort(lines, {}, &Line::text);
  return shortened(std::move(lines));
}

Lines shortened(Lines lines) {
  if (lines.size() <= lines_in_short_list + 1) return lines;
  const std::size_t more = lines.size() - lines_in_short_list;
  lines.resize(lines_in_short_list);
  lines.push_back({fmt::format("  and {} more", with_commas(more))});
  return lines;
}

std::string as_message(std::string_view heading, const Lines& lines, std::string_view advice) {
  std::string message{heading};
  for (const Line& line : lines) message += "\n" + printable(line.text);
  return message.append("\n").append(advice);
}

std::int64_t whole_seconds(Duration duration) {
  return std::chrono::round<std::chrono::seconds>(duration).count();
}

double tenths_of_hours(Duration duration) {
  return std::round(to_seconds(duration) / 360) / 10;
}

std::string format_or_dash(const std::optional<Duration>& duration) {
  return duration ? format_duration(*duration) : "-";
}

std::string format_hours(Duration duration) {
  return with_commas(static_cast<std::size_t>(std::chrono::round<std::chrono::hours>(duration).count()));
}

}  // namespace podwave::cli
