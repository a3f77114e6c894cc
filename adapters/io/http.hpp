#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "adapters/io/fault.hpp"
#include "adapters/io/task.hpp"
#include "plans/base/address.hpp"
#include "plans/base/enum_names.hpp"
#include "plans/base/error.hpp"

namespace podwave::io {

enum class Method { get, post, patch, remove };
constexpr auto enum_names(Method /*tag*/) {
  return words("GET", "POST", "PATCH", "DELETE");
}

/// Names are in lower case.
using Headers = std::vector<std::pair<std::string, std::string>>;

/// A part of a multipart form: text, or a file that is streamed under its own name.
struct FormPart {
  std::string name;
  std::string content_type;
  std::variant<std::string, std::filesystem::path> content;
};

/// How to reach and trust a peer, where that is not the client's own way. Requests that share one may share
/// connections.
struct Route {
  /// An http, https, socks5 or socks5h URL.
  std::string proxy;
  /// Trusted instead of the client's own: these certificate authorities as PEM text, or if empty the system's.
  std::optional<std::string> authorities;
  /// PEM text.
  std::string client_certificate;
  Secret client_key;
  /// Without TLS, which only a loopback address is spared.
  bool plain = false;
  /// Or any address, if the request holds no login or token.
  bool plain_anywhere = false;
};

struct HttpRequest {
  Address address;
  Method method = Method::get;
  /// Path and query, already escaped.
  std::string target;
  /// Sent as Basic authentication.
  std::optional<Login> login;
  /// A request has one of these, or no body.
  std::string json;
  std::vector<FormPart> form;
  /// For the whole exchange, in real time whatever the site's clock.
  std::chrono::seconds timeout{60};
  /// May be null.
  std::shared_ptr<const Route> route;
  /// Sent as a bearer token if not empty.
  Secret token;
  /// Of `json` or `file`.
  std::string content_type = "application/json";
  /// A form's most bytes per second, in site time.
  std::optional<double> pace;
  /// If not empty, the whole body: streamed as it is, with `content_type` and at `pace`.
  std::filesystem::path file;
  /// Sent as X-Auth-Token if not empty.
  Secret session_token;
  /// Further ones, such as If-Match.
  Headers headers;
};

struct HttpResponse {
  int status = 0;
  Headers headers;
  std::string body;
};

using HttpResult = Result<HttpResponse, Fault>;

/// HTTPS with a verified certificate. It follows no redirect and never repeats anything but a GET.
class Http {
 public:
  virtual ~Http() = default;
  virtual Task<HttpResult> send(HttpRequest request) = 0;
};

}  // namespace podwave::io
