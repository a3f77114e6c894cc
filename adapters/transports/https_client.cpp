#include <set>
#include <stdexcept>

#include "adapters/io/slots.hpp"
#include "adapters/transports/connection_pool.hpp"
#include "adapters/transports/host_caches.hpp"
#include "adapters/transports/https_transfer.hpp"

namespace podwave::io {
namespace {

class HttpsClient final : public Http {
 public:
  HttpsClient(Runtime& runtime, OwnTrust trust, const Limits& limits)
      : runtime_(runtime), trust_(std::move(trust)), limits_(limits), pool_(ConnectionPool::start(runtime)) {}

  Task<HttpResult> send(HttpRequest request) override {
    const Slots::Held slot = co_await slots_.take();
    for (bool is_afresh = false;; is_afresh = true) {
      const std::shared_ptr<CURLSH> cache = caches_.cache_for(request);
      HttpsTransfer transfer{request, trust_, limits_, runtime_.speed()};
      if (auto fault = transfer.objection()) co_return *std::move(fault);
      curl_easy_setopt(transfer.handle(), CURLOPT_SHARE, cache.get());
      if (is_afresh) curl_easy_setopt(transfer.handle(), CURLOPT_FRESH_CONNECT, 1L);

      const std::shared_ptr<ConnectionPool> pool = pool_for(request.address);
      const CURLcode code = co_await pool->perform(transfer.handle());
      if (is_afresh || !transfer.met_another_certificate()) co_return transfer.conclude(code);
      // A kept connection or a resumed session shows the certificate of its day, and the pin may be newer.
      caches_.forget(request);
    }
  }

 private:
  /// When libcurl 7.88 closes a connection to make room it keeps a record of the host, and walks all those records to
  /// find the next. So a pool is replaced once it has served many more hosts than it holds.
  std::shared_ptr<ConnectionPool> pool_for(const Address& address) {
    if (hosts_of_pool_.size() >= most_connections_ + limits_.hosts_beyond_pool && retired_.expired()) {
      pool_->retire();
      retired_ = std::exchange(pool_, ConnectionPool::start(runtime_));
      hosts_of_pool_.clear();
    }
    hosts_of_pool_.insert(address);
    // A retired pool holds its connections until its last transfer ends.
    pool_->set_most_connections(retired_.expired() ? most_connections_ : most_connections_ / 2);
    return pool_;
  }

  Runtime& runtime_;
  OwnTrust trust_;
  Limits limits_;
  std::size_t most_connections_ = std::max<std::size_t>(limits_.open_files / 4, 2);
  /// Beside its connection, a transfer may hold a file or the sockets of a name look-up.
  Slots slots_{most_connections_ / 2};
  HostCaches caches_{limits_};
  std::shared_ptr<ConnectionPool> pool_;
  std::set<Address> hosts_of_pool_;
  std::weak_ptr<ConnectionPool> retired_;
};

std::unique_ptr<Http> make_client(Runtime& runtime, OwnTrust trust, const Limits& limits) {
  static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  if (started != CURLE_OK) throw std::runtime_error{curl_easy_strerror(started)};
  ignore_broken_pipes();
  return std::make_unique<HttpsClient>(runtime, std::move(trust), limits);
}

}  // namespace

std::unique_ptr<Http> make_https_client(Runtime& runtime, const std::filesystem::path& ca_file, const Limits& limits) {
  return make_client(runtime, {.ca_file = ca_file}, limits);
}

std::unique_ptr<Http> make_pinning_https_client(Runtime& runtime, PinOf pin_of, const Limits& limits) {
  return make_client(runtime, {.pin_of = std::move(pin_of)}, limits);
}

}  // namespace podwave::io
