#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "adapters/emulator/package.hpp"

namespace boost::json {
class object;
}

namespace podwave::emulator {

/// A part of a form, reduced to what a device looks at.
struct Part {
  std::string name;
  std::string content_type;
  std::uint64_t size = 0;
  /// Of a part that is no file.
  std::string text;
  /// Of a file with a sound header.
  std::optional<Package> package;
};

struct Request {
  /// "GET", "POST" and so on.
  std::string_view method;
  /// Unescaped, and with no slash at the end.
  std::string path;
  std::string query;
  bool is_logged_in = false;
  std::string body;
  std::vector<Part> parts;
  /// The form did not fit beside another upload.
  bool ran_out_of_memory = false;

  [[nodiscard]] bool is_get() const { return method == "GET"; }
  /// What follows `prefix` in the path.
  [[nodiscard]] std::optional<std::string_view> after(std::string_view prefix) const;
};

struct Reply {
  int status = 200;
  /// JSON, or nothing.
  std::string body;
  /// A task monitor.
  std::string location;
};

class WebServer {
 public:
  virtual ~WebServer() = default;
  [[nodiscard]] virtual bool is_listening() const = 0;
  /// Whether being asked too often does it harm.
  [[nodiscard]] virtual bool has_polling_floor() const { return true; }
  /// Empty if the server went down with the request.
  virtual std::optional<Reply> answer(const Request& request) = 0;
};

/// `text` as a JSON string.
std::string json_string(std::string_view text);
/// Adds to the inside of a JSON array or object.
void add_item(std::string& items, std::string_view item);
/// False if `text` is no JSON object.
bool parse_object(std::string_view text, boost::json::object& into);
/// The string at a JSON pointer such as "/Oem/Nvidia/UpdateOption" of the object in `text`.
std::optional<std::string> string_at(std::string_view text, std::string_view pointer);

}  // namespace podwave::emulator
