#include "adapters/prometheus/selectors.hpp"

#include <algorithm>
#include <cctype>
#include <span>

#include "adapters/access/parsing.hpp"
#include "plans/base/enum_names.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::prometheus {
namespace {

constexpr auto before_labels = words("by", "without", "on", "ignoring", "group_left", "group_right");
constexpr auto other_keywords = words("and", "or", "unless", "atan2", "bool", "inf", "nan");

bool is_among(std::string_view word, std::span<const std::string_view> keywords) {
  return std::ranges::any_of(keywords, [&](std::string_view keyword) { return equal_ignoring_case(word, keyword); });
}

bool is_name(std::string_view token) {
  return is_made_of(token, "_:") && std::isdigit(static_cast<unsigned char>(token.front())) == 0;
}

/// Of a word, a number, a string or a comment; anything else is one character.
std::size_t token_length(std::string_view text) {
  const char first = text.front();
  if (first == '#') return std::min(text.find('\n'), text.size());
  std::size_t end = 1;
  if (first == '"' || first == '\'' || first == '`') {
    while (end < text.size() && text[end] != first) end += text[end] == '\\' && first != '`' ? 2 : 1;
    return std::min(end + 1, text.size());
  }
  const auto is_in_word = [&](std::size_t at) { return is_made_of(text.substr(at, 1), "_:."); };
  while (is_in_word(0) && is_in_word(end)) ++end;
  return end;
}

class Scanner {
 public:
  explicit Scanner(std::string_view query) {
    while (!query.empty()) {
      const std::string_view token = query.substr(0, token_length(query));
      query.remove_prefix(token.size());
      if (!trim(token).empty() && !token.starts_with('#')) tokens_.push_back(token);
    }
  }

  std::vector<SeriesSelector> run() && {
    while (next_ < tokens_.size()) step();
    return std::move(found_);
  }

 private:
  void step() {
    const std::string_view token = tokens_[next_++];
    if (token == "(") {
      open_.push_back(found_.size());
    } else if (token == ")" && !open_.empty()) {
      operand_ = std::min(open_.back(), found_.size());
      open_.pop_back();
    } else if (token == "[") {
      // Of ranges within each other, a subquery's comes last.
      const std::string inside = take_up_to("]");
      for (SeriesSelector& selector : std::span{found_}.subspan(operand_)) {
        selector.range = inside.substr(0, inside.find(':'));
      }
    } else if (token == "@" || equal_ignoring_case(token, "offset")) {
      found_.resize(operand_);
    } else if (is_among(token, before_labels)) {
      if (peek() == "(") take_up_to(")");
    } else if (token == "{") {
      add("{" + take_up_to("}") + "}");
    } else if (names_a_metric(token)) {
      add(std::string{token} + (peek() == "{" ? take_up_to("}") + "}" : ""));
    }
  }

  /// A function is followed by its arguments, and an aggregation by those or by its labels.
  [[nodiscard]] bool names_a_metric(std::string_view token) const {
    return is_name(token) && !is_among(token, other_keywords) && peek() != "(" && !is_among(peek(), before_labels);
  }

  [[nodiscard]] std::string_view peek() const { return next_ < tokens_.size() ? tokens_[next_] : ""; }

  /// Passes `closer` too, and leaves it out.
  std::string take_up_to(std::string_view closer) {
    std::string text;
    while (next_ < tokens_.size()) {
      const std::string_view token = tokens_[next_++];
      if (token == closer) break;
      text += token;
    }
    return text;
  }

  void add(std::string text) {
    operand_ = found_.size();
    found_.push_back({std::move(text), ""});
  }

  std::vector<std::string_view> tokens_;
  std::size_t next_ = 0;
  std::vector<SeriesSelector> found_;
  /// Positions in `found_`: where each open bracket's selectors begin, and those of the latest operand.
  std::vector<std::size_t> open_;
  std::size_t operand_ = 0;
};

}  // namespace

std::vector<SeriesSelector> find_selectors(std::string_view query) {
  std::vector<SeriesSelector> distinct;
  for (SeriesSelector& selector : Scanner{query}.run()) {
    if (std::ranges::count(distinct, selector) == 0) distinct.push_back(std::move(selector));
  }
  return distinct;
}

}  // namespace podwave::adapters::prometheus
