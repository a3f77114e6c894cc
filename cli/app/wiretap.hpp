#pragma once

#include <filesystem>
#include <string>

namespace podwave::io {
struct HttpRequest;
}

namespace podwave::cli {

/// Hears all that is sent to a twin, just before it is.
class Wiretap {
 public:
  virtual ~Wiretap() = default;
  virtual void request(const io::HttpRequest& request) = 0;
  virtual void command(const std::string& host, const std::string& command) = 0;
  virtual void copy(const std::string& host, const std::filesystem::path& file, const std::string& remote_path) = 0;
};

}  // namespace podwave::cli
