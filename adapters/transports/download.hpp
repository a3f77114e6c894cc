#pragma once

#include <map>

#include "adapters/transports/transports.hpp"

namespace podwave::io {

struct Download {
  /// An http URL gets no token. A redirect must go to https either way.
  std::string url;
  /// Empty: the system's certificate authorities.
  std::filesystem::path ca_file;
  /// Empty: none, whatever the environment says.
  std::string proxy;
  /// By the beginning of the URLs that it is for: a bearer token, which is asked for only when it is to be sent.
  std::map<std::string, std::function<Secret()>> tokens;
  Limits limits;
  /// For each request; a redirect makes another.
  std::chrono::seconds timeout = std::chrono::hours{6};
};

/// Gets a file, and blocks meanwhile. Returns the last reply's status; only if that is 200 has `take` had its pieces.
/// What `take` throws ends the download and is thrown on.
Result<int, Fault> download(const Download& order, const std::function<void(std::string_view)>& take);

}  // namespace podwave::io
