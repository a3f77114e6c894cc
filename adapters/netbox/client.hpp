#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "adapters/access/json.hpp"
#include "adapters/io/http.hpp"
#include "adapters/io/runtime.hpp"

namespace podwave::adapters::netbox {

struct Server {
  /// Of its home page, its API or its list of devices.
  std::string url;
  /// May be empty.
  Secret token;
  /// Empty: the system's certificate authorities.
  std::filesystem::path ca_file;
  std::string proxy;
  /// KEY=VALUE, in NetBox's own terms.
  std::vector<std::string> filters;
  int page_size = 1000;
};

/// Reads NetBox's list of devices. It asks only the address that it was given: where a reply points is never followed.
class Client {
 public:
  /// Throws InputError if the URL, the token or a filter cannot be used.
  Client(const Server& server, io::Runtime& runtime, io::Http& http);

  /// Gives `take` each device once, with how many there are. Throws InputError with the cause if the list is not whole.
  void read_devices(const std::function<void(const Json& device, std::size_t count)>& take);

 private:
  Json page_at(std::size_t offset);
  io::HttpResult send(const io::HttpRequest& request);

  io::Runtime& runtime_;
  io::Http& http_;
  Secret token_;
  /// Its target lacks the offset's number.
  io::HttpRequest request_;
};

}  // namespace podwave::adapters::netbox
