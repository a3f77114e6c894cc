#include "plans/import/pattern.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "plans/base/error.hpp"
#include "plans/base/text.hpp"

namespace podwave::importing {
namespace {

std::string_view part_of(std::string_view text, std::size_t part) {
  if (part == 0) return text;
  for (; part > 1; --part) {
    const auto end = text.find_first_of("-_.");
    if (end == std::string_view::npos) return {};
    text.remove_prefix(end + 1);
  }
  return text.substr(0, text.find_first_of("-_."));
}

}  // namespace

Pattern::Pattern(std::string_view text, std::vector<std::string>& other_fields) {
  const auto refusal = [whole = text](std::string_view cause) {
    return InputError{fmt::format("bad pattern `{}`: {}", printable(whole, 100), cause)};
  };
  if (trim(text).empty()) throw refusal("it is empty");
  for (auto open = text.find_first_of("{}"); open != std::string_view::npos; open = text.find_first_of("{}")) {
    const auto close = text.find_first_of("{}", open + 1);
    if (text[open] != '{' || close == std::string_view::npos || text[close] != '}')
      throw refusal("its braces are not in pairs");
    Slot slot{.text_before = std::string{text.substr(0, open)}};
    std::string_view field = text.substr(open + 1, close - open - 1);
    if (const auto colon = field.rfind(':'); colon != std::string_view::npos) {
      if (colon + 2 != field.size() || field.back() < '1' || field.back() > '9') {
        throw refusal("a part is counted from 1 to 9, as in {name:1}");
      }
      slot.part = static_cast<std::size_t>(field.back() - '0');
      field = field.substr(0, colon);
    }
    field = trim(field);
    if (field.empty()) throw refusal("braces hold a field, such as {name}");
    slot.column = parse_enum<Column>(field);
    if (!slot.column) {
      slot.other = static_cast<std::size_t>(std::ranges::find(other_fields, field) - other_fields.begin());
      if (slot.other == other_fields.size()) other_fields.emplace_back(field);
    }
    slots_.push_back(std::move(slot));
    text.remove_prefix(close + 1);
  }
  ending_ = text;
}

std::string Pattern::fill(const Row& row) const {
  std::string text;
  for (const Slot& slot : slots_) {
    if (!slot.column && slot.other >= row.others.size()) return "";
    const std::string_view value = part_of(slot.column ? row[*slot.column] : row.others[slot.other], slot.part);
    if (value.empty()) return "";
    text.append(slot.text_before).append(value);
  }
  return text + ending_;
}

bool Pattern::names(Column column) const {
  return std::ranges::any_of(slots_, [&](const Slot& slot) { return slot.column == column; });
}

}  // namespace podwave::importing
