#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "adapters/emulator/endpoints.hpp"

// HTTP/1.1 as it is written on the wire.
namespace podwave::emulator {

inline constexpr std::string_view end_of_head = "\r\n\r\n";
inline constexpr std::size_t longest_head = 16384;

/// A request that the server itself turns down.
struct Rejection {
  int status = 400;
  std::string reason;
};

struct RequestHead {
  /// Without its body.
  WebRequest request;
  std::uint64_t content_length = 0;
  /// Set for a multipart form.
  std::optional<std::string> boundary;
  /// The body is a file: it has a type, and that is neither text nor a form.
  bool is_file = false;
  bool expects_continue = false;
  bool keeps_alive = true;
};

/// These take lines without the blank one after them.
Result<RequestHead, Rejection> parse_request_head(std::string_view text);
std::optional<io::Headers> parse_headers(std::string_view text);

/// Empty if there is none.
std::string_view header_value(const io::Headers& headers, std::string_view name);
/// From a value such as `form-data; name="UpdateFile"`.
std::string header_parameter(std::string_view value, std::string_view name);

/// Obeys the response's own headers: `transfer-encoding: chunked`, `content-encoding: gzip`, and a `content-length`
/// beyond the body's, which cuts the body short whichever way it is framed.
std::string format_response(const io::HttpResponse& response, bool keeps_alive);
/// The connection cannot be used after this response.
bool ends_connection(const io::HttpResponse& response);

}  // namespace podwave::emulator
