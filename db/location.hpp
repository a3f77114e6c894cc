#pragma once

#include <concepts>
#include <filesystem>
#include <string>

namespace podwave::db {

/// Where a site's history is: a SQLite file, or a PostgreSQL database by its URL.
class Location {
 public:
  /// Throws InputError if it is a URL that libpq cannot read, or one with a password.
  template <std::convertible_to<std::filesystem::path> Text>
  Location(const Text& text) : text_(std::filesystem::path{text}.string()) {
    if (is_server()) check_url();
  }

  [[nodiscard]] bool is_server() const {
    return text_.starts_with("postgresql://") || text_.starts_with("postgres://");
  }
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] std::filesystem::path file() const { return text_; }

 private:
  void check_url() const;

  std::string text_;
};

}  // namespace podwave::db
