#pragma once

#include <functional>
#include <memory>

#include "cli/web/door.hpp"

namespace podwave::cli::web {

struct Reply {
  unsigned status = 200;
  std::string_view type = "text/plain; charset=utf-8";
  std::string body;
};

/// Answers a GET of a path with its query.
using Handler = std::function<Reply(std::string_view target)>;

/// Serves on a thread of its own, the only one that calls the handler, until it is destroyed.
class Server {
 public:
  virtual ~Server() = default;
  /// Without a path.
  [[nodiscard]] virtual std::string url() const = 0;
};

/// Throws InputError if it cannot listen, or cannot use the certificate.
std::unique_ptr<Server> start_server(Door door, Handler handler);

}  // namespace podwave::cli::web
