#pragma once

#include <memory>

#include <curl/curl.h>

#include "adapters/io/descriptor_watch.hpp"
#include "adapters/io/system.hpp"
#include "plans/base/files.hpp"

namespace podwave::io {

/// Carries out libcurl's transfers, and keeps their connections. Its sockets are gathered in an epoll set, and the loop
/// watches that one descriptor. So libcurl may close and reuse its descriptors as it likes.
class ConnectionPool {
 public:
  static std::shared_ptr<ConnectionPool> start(Runtime& runtime);
  explicit ConnectionPool(Runtime& runtime);

  void set_most_connections(std::size_t count);
  /// The caller holds the pool meanwhile.
  Task<CURLcode> perform(CURL* transfer);
  /// It goes, with its connections, once those who hold it have let go.
  void retire();

 private:
  static Task<> drive(std::shared_ptr<ConnectionPool> pool);
  void advance();
  void report_ended();
  void set_timer(long milliseconds);
  static int on_socket(CURL*, curl_socket_t socket, int wanted, void* self, void*);
  static int on_timer(CURLM*, long milliseconds, void* self);

  Descriptor sockets_;
  DescriptorWatch watch_;
  Deadline timer_ = Deadline::max();
  std::size_t transfers_ = 0;
  bool is_retired_ = false;
  /// Last, because it calls back while it is destroyed.
  Owned<CURLM, curl_multi_cleanup> multi_;
};

}  // namespace podwave::io
