#pragma once

#include <list>
#include <map>
#include <memory>
#include <string>
#include <tuple>

#include <curl/curl.h>

#include "adapters/io/descriptor_watch.hpp"
#include "adapters/transports/transports.hpp"

namespace podwave::io {

/// What libcurl remembers of each host: its TLS session and its looked-up addresses. One cache for all would hold only
/// eight sessions, and would walk every host's addresses after each request.
class HostCaches {
 public:
  explicit HostCaches(const Limits& limits) : capacity_(limits.tls_sessions), lifetime_(limits.resuming) {}

  /// The transfer that uses it must end before this pointer does.
  std::shared_ptr<CURLSH> cache_for(const HttpRequest& request);
  void forget(const HttpRequest& request);

 private:
  /// With the proxy, behind which an address may be another machine's. libcurl itself keeps apart the sessions that
  /// were made under other authorities or with another certificate of ours.
  using Key = std::tuple<Address, std::string>;

  struct Entry {
    std::shared_ptr<CURLSH> cache;
    Deadline expiry;
    std::list<Key>::iterator place;
  };

  static Key key_of(const HttpRequest& request);
  void erase(const Key& key);

  std::size_t capacity_;
  std::chrono::seconds lifetime_;
  std::map<Key, Entry> entries_;
  /// The one that was used last is last.
  std::list<Key> by_use_;
};

}  // namespace podwave::io
