#include "adapters/transports/host_caches.hpp"

#include <new>

namespace podwave::io {

HostCaches::Key HostCaches::key_of(const HttpRequest& request) {
  return {request.address, request.route ? request.route->proxy : ""};
}

std::shared_ptr<CURLSH> HostCaches::cache_for(const HttpRequest& request) {
  const Key key = key_of(request);
  const Deadline now = RealClock::now();
  if (const auto known = entries_.find(key); known != entries_.end() && now < known->second.expiry) {
    by_use_.splice(by_use_.end(), by_use_, known->second.place);
    return known->second.cache;
  }
  erase(key);
  if (!by_use_.empty() && by_use_.size() >= capacity_) erase(by_use_.front());

  std::shared_ptr<CURLSH> cache{curl_share_init(), curl_share_cleanup};
  if (!cache) throw std::bad_alloc{};
  curl_share_setopt(cache.get(), CURLSHOPT_SHARE, CURL_LOCK_DATA_SSL_SESSION);
  curl_share_setopt(cache.get(), CURLSHOPT_SHARE, CURL_LOCK_DATA_DNS);
  entries_.emplace(key, Entry{cache, now + lifetime_, by_use_.insert(by_use_.end(), key)});
  return cache;
}

void HostCaches::forget(const HttpRequest& request) {
  erase(key_of(request));
}

void HostCaches::erase(const Key& key) {
  if (const auto gone = entries_.extract(key)) by_use_.erase(gone.mapped().place);
}

}  // namespace podwave::io
