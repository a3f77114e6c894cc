#pragma once

#include <string>
#include <string_view>

#include <fmt/core.h>

#include "cli/render/layout.hpp"

namespace podwave::cli::web {

/// Markup. It can be made only from a literal, into which every other text goes escaped.
class Html {
 public:
  Html() = default;

  /// Each `{}` takes a value: markup, a text or a number. Attributes go in double quotes.
  template <std::size_t Length, class... Values>
  explicit Html(const char (&pattern)[Length], const Values&... values) {
    add(pattern, values...);
  }

  template <std::size_t Length, class... Values>
  Html& add(const char (&pattern)[Length], const Values&... values) {
    if constexpr (sizeof...(Values) == 0) {
      text_ += pattern;
    } else {
      text_ += fmt::format(fmt::runtime(pattern), safe(values)...);
    }
    return *this;
  }
  Html& operator+=(const Html& more) {
    text_ += more.text_;
    return *this;
  }

  [[nodiscard]] bool empty() const { return text_.empty(); }
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  static std::string safe(std::string_view text);
  static std::string_view safe(const Html& markup) { return markup.text_; }
  static double safe(double number) { return number; }
  static std::size_t safe(std::size_t number) { return number; }

  std::string text_;
};

/// A paragraph for each line.
Html html_of(const Lines& lines);

enum class Heading { first_row, none };
Html html_of(const Table& table, Heading heading = Heading::first_row);

/// Nothing, if it has no body.
Html section(std::string_view title, const Html& body);

/// A whole page, which loads nothing and runs nothing. With `reload`, it asks for itself again after so long.
std::string document(std::string_view title, const Html& body, std::optional<std::chrono::seconds> reload = {});

/// What the pages allow themselves.
constexpr std::string_view content_policy =
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'";

Html style_sheet();

}  // namespace podwave::cli::web
