#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace boost::json {
class value;
}

namespace podwave::adapters {

/// A part of a document that a device sent. Any field may be missing or of another type, and then reads as absent.
/// Copies are cheap and keep the whole document, and so the views into it, alive.
class Json {
 public:
  Json() = default;
  /// Absent if the text is not JSON.
  static Json parse(std::string_view text);

  explicit operator bool() const { return value_ != nullptr; }
  Json operator[](std::string_view key) const;

  /// Empty unless it is a string.
  [[nodiscard]] std::string_view text() const;
  [[nodiscard]] std::optional<bool> flag() const;
  /// Also from a string of digits.
  [[nodiscard]] std::optional<long> integer() const;
  [[nodiscard]] std::optional<double> number() const;
  [[nodiscard]] bool is_array() const;
  [[nodiscard]] bool is_object() const;
  [[nodiscard]] std::vector<Json> items() const;
  [[nodiscard]] std::vector<std::pair<std::string_view, Json>> fields() const;
  /// Every key and string within, at any depth.
  [[nodiscard]] std::vector<std::string_view> strings() const;
  /// As JSON text; "null" if it is absent.
  [[nodiscard]] std::string serialized() const;

 private:
  explicit Json(std::shared_ptr<const boost::json::value> value) : value_(std::move(value)) {}
  [[nodiscard]] Json part(const boost::json::value& value) const { return Json{{value_, &value}}; }

  std::shared_ptr<const boost::json::value> value_;
};

/// The text as a JSON string, with its quotes.
std::string json_string(std::string_view text);

}  // namespace podwave::adapters
