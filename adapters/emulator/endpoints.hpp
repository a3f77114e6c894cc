#pragma once

#include <optional>
#include <string>
#include <vector>

#include "adapters/emulator/upload.hpp"
#include "adapters/io/http.hpp"
#include "adapters/io/shell.hpp"

namespace podwave::emulator {

struct WebPart {
  std::string name;
  std::string file_name;
  std::string content_type;
  Upload content;
};

struct WebRequest {
  io::Method method = io::Method::get;
  std::string target;
  /// From Basic authentication.
  std::optional<io::Login> login;
  io::Headers headers;
  /// The body; or its parts if it was a multipart form; or the file that it was.
  std::string body;
  std::vector<WebPart> parts;
  std::optional<Upload> file;
  /// An earlier request came over the same connection.
  bool is_on_used_connection = false;
};

enum class Service { https, ssh };

/// Every emulated host's side of the network, above TLS and SSH. Hosts are named by their addresses.
/// An empty answer means that the connection is dropped, whether or not the request had its effect.
class Endpoints {
 public:
  virtual ~Endpoints() = default;

  /// False if nothing is there, or it is down. Asked for each connection and again for each request on it.
  virtual bool is_listening(const std::string& host, Service service) = 0;

  /// Announces a form or a file, and returns the bytes per second of site time at which the host takes it in. The
  /// caller keeps to that pace, then calls `end_upload` (also if it was cut short), then `serve` or `store` if whole.
  virtual double begin_upload(const std::string& host, Service service) = 0;
  virtual void end_upload(const std::string& host, Service service) = 0;

  virtual io::Task<std::optional<io::HttpResponse>> serve(std::string host, WebRequest request) = 0;

  /// No `password` stands for a key that the transport has already found to be the lab's.
  virtual bool accepts_login(const std::string& host, const std::string& user,
                             const std::optional<Secret>& password) = 0;
  virtual io::Task<std::optional<io::CommandOutput>> execute(std::string host, std::string user,
                                                             std::string command) = 0;
  virtual bool may_write(const std::string& host, const std::string& user, const std::string& path) = 0;
  virtual void store(const std::string& host, const std::string& path, Upload file) = 0;
};

}  // namespace podwave::emulator
