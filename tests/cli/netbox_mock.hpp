#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include <boost/json/value.hpp>

#include "plans/base/files.hpp"

namespace podwave::test {

/// NetBox's list of devices, written from its source, over HTTPS on loopback.
class NetboxMock {
 public:
  struct Request {
    std::string path;
    std::multimap<std::string, std::string> query;
    std::string authorization;
  };
  struct Reply {
    /// 0 drops the connection.
    int status = 200;
    std::string body;
    std::string headers;
  };
  struct State {
    boost::json::array devices;
    std::size_t max_page_size = 1000;
    std::string authorization = "Token 0123456789abcdef";
    /// What `next` begins with, as behind a proxy that does not pass its own name on.
    std::string advertised = "http://127.0.0.1:1";
    /// Runs before each answer, with the number of the request. It may change the state, or answer by itself.
    std::function<std::optional<Reply>(State&, std::size_t)> before;
    std::vector<Request> requests;

    /// In the shape of NetBox 4, in the site ohio. Returns it for further changes.
    boost::json::object& add(const std::string& name, const std::string& role, const std::string& rack);
    [[nodiscard]] Reply page(const Request& request) const;
  };

  NetboxMock();
  ~NetboxMock();
  NetboxMock(const NetboxMock&) = delete;
  NetboxMock& operator=(const NetboxMock&) = delete;

  [[nodiscard]] std::string url() const { return "https://127.0.0.1:" + std::to_string(port_); }
  [[nodiscard]] std::string ca_file() const { return keys_ / "ca.pem"; }

  /// For use while no import runs.
  State state;

 private:
  void serve();
  Reply answer(std::string_view head);

  ScratchFolder keys_;
  Descriptor socket_;
  int port_ = 0;
  std::thread thread_;
};

}  // namespace podwave::test
