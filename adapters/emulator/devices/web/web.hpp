#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "adapters/emulator/package.hpp"
#include "plans/base/time.hpp"

namespace boost::json {
class object;
}

namespace podwave::emulator {

struct Account;

/// Names are in lower case.
using Headers = std::vector<std::pair<std::string, std::string>>;

/// A part of a form or an uploaded body, reduced to what a device looks at.
struct Part {
  static constexpr std::size_t text_size = 4096;

  std::string name;
  std::string content_type;
  std::uint64_t size = 0;
  /// Its first `text_size` bytes.
  std::string text;
  /// Of a file with a sound header.
  std::optional<Package> package;
  /// As the sender gave it.
  std::string file_name;
};

struct Request {
  /// "GET", "POST" and so on.
  std::string_view method;
  /// Unescaped, and with no slash at the end.
  std::string path;
  std::string query;
  /// By Basic authentication or a session's token.
  bool is_logged_in = false;
  std::string body;
  std::vector<Part> parts;
  /// The form did not fit beside another upload.
  bool ran_out_of_memory = false;
  /// A body that is a file, and no form.
  std::optional<Part> file;
  /// How long `file` or `parts` took to arrive.
  Duration upload_took{};
  /// All but Authorization.
  Headers headers;
  /// It came with Basic authentication, right or wrong.
  bool has_password = false;
  bool is_on_used_connection = false;
  /// The one that the server accepts.
  const Account* account = nullptr;
  /// Of the site's clock. Time-outs that a client must meet are left in real time.
  int speed = 1;

  [[nodiscard]] bool is_get() const { return method == "GET"; }
  /// What follows `prefix` in the path.
  [[nodiscard]] std::optional<std::string_view> after(std::string_view prefix) const;
  /// Empty if there is none.
  [[nodiscard]] std::string_view header(std::string_view name) const;
  /// Of the query: "50" for `$skip=50`.
  [[nodiscard]] std::optional<std::string_view> parameter(std::string_view name) const;
  /// Null if the form has none.
  [[nodiscard]] const Part* part(std::string_view name) const;
};

struct Reply {
  int status = 200;
  /// JSON, unless `headers` give another content-type.
  std::string body;
  /// A task monitor, or what was created.
  std::string location;
  /// A socket server obeys those that say how to send the body: see `format_response`.
  Headers headers;
};

class WebServer {
 public:
  virtual ~WebServer() = default;
  [[nodiscard]] virtual bool is_listening() const = 0;
  /// Whether being asked too often does it harm.
  [[nodiscard]] virtual bool has_polling_floor() const { return true; }
  /// Whether the network keeps plain Redfish sessions for it. Not for another protocol, or a service that has its own.
  [[nodiscard]] virtual bool has_plain_sessions() const { return true; }
  /// In bytes per second, where it is not a tray's BMC's.
  [[nodiscard]] virtual std::optional<double> upload_pace() const { return {}; }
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
