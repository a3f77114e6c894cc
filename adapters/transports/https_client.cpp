#include <array>
#include <cerrno>
#include <stdexcept>
#include <system_error>

#include <sys/epoll.h>

#include "adapters/io/slots.hpp"
#include "adapters/io/watch.hpp"
#include "adapters/transports/host_caches.hpp"
#include "adapters/transports/https_transfer.hpp"

namespace podwave::io {
namespace {

/// A transfer for as long as libcurl works on it.
struct Running {
  Running(CURLM* owner, CURL* handle) : multi(owner), easy(handle) {
    curl_easy_setopt(easy, CURLOPT_PRIVATE, this);
    if (const CURLMcode refusal = curl_multi_add_handle(multi, easy); refusal != CURLM_OK) {
      throw std::runtime_error{curl_multi_strerror(refusal)};
    }
  }
  ~Running() { curl_multi_remove_handle(multi, easy); }
  Running(const Running&) = delete;
  Running& operator=(const Running&) = delete;

  CURLM* multi;
  CURL* easy;
  std::optional<CURLcode> code;
  Signal ended;
};

/// libcurl's sockets are gathered in an epoll set, and the loop watches that one descriptor. So libcurl may close and
/// reuse its descriptors as it likes.
class HttpsClient final : public Http {
 public:
  HttpsClient(Runtime& runtime, OwnTrust trust, const Limits& limits)
      : trust_(std::move(trust)), speed_(runtime.speed()), limits_(limits), watch_(runtime), multi_(curl_multi_init()) {
    if (!sockets_.is_open() || !multi_) throw std::system_error{errno, std::generic_category(), "cannot set up HTTPS"};
    curl_multi_setopt(multi_.get(), CURLMOPT_SOCKETFUNCTION, &on_socket);
    curl_multi_setopt(multi_.get(), CURLMOPT_SOCKETDATA, this);
    curl_multi_setopt(multi_.get(), CURLMOPT_TIMERFUNCTION, &on_timer);
    curl_multi_setopt(multi_.get(), CURLMOPT_TIMERDATA, this);
    curl_multi_setopt(multi_.get(), CURLMOPT_MAXCONNECTS, static_cast<long>(most_connections_));
    curl_multi_setopt(multi_.get(), CURLMOPT_MAX_TOTAL_CONNECTIONS, static_cast<long>(most_connections_));
    runtime.spawn(drive());
  }

  Task<HttpResult> send(HttpRequest request) override {
    const Slots::Held slot = co_await slots_.take();
    for (bool is_afresh = false;; is_afresh = true) {
      const std::shared_ptr<CURLSH> cache = caches_.cache_for(request);
      HttpsTransfer transfer{request, trust_, limits_, speed_};
      if (auto fault = transfer.objection()) co_return *std::move(fault);
      curl_easy_setopt(transfer.handle(), CURLOPT_SHARE, cache.get());
      if (is_afresh) curl_easy_setopt(transfer.handle(), CURLOPT_FRESH_CONNECT, 1L);

      Running running{multi_.get(), transfer.handle()};
      while (!running.code) co_await running.ended.wait();
      if (is_afresh || !transfer.met_another_certificate()) co_return transfer.conclude(*running.code);
      // A kept connection or a resumed session shows the certificate of its day, and the pin may be newer.
      caches_.forget(request);
    }
  }

 private:
  Task<> drive() {
    for (;;) {
      advance();
      report_ended();
      watch_.wake_when_readable(sockets_.get());
      // A timer that is already due would keep the other tasks from their turn.
      const Deadline soonest = RealClock::now() + std::chrono::microseconds{100};
      co_await watch_.wait(std::max(timer_, soonest));
    }
  }

  void advance() {
    int still_running = 0;
    std::array<epoll_event, 64> events{};
    const int count = epoll_wait(sockets_.get(), events.data(), events.size(), 0);
    for (const epoll_event& event : std::span{events}.first(static_cast<std::size_t>(std::max(count, 0)))) {
      // libcurl learns the cause of a failure by reading, and may still find a reply there.
      const int readable = (event.events & (EPOLLIN | EPOLLHUP | EPOLLERR)) != 0 ? CURL_CSELECT_IN : 0;
      const int writable = (event.events & EPOLLOUT) != 0 ? CURL_CSELECT_OUT : 0;
      curl_multi_socket_action(multi_.get(), event.data.fd, readable | writable, &still_running);
    }
    if (timer_ > RealClock::now()) return;
    curl_multi_socket_action(multi_.get(), CURL_SOCKET_TIMEOUT, 0, &still_running);
    // libcurl rounds its timers, and does not announce again one that it found not quite due.
    long milliseconds = -1;
    curl_multi_timeout(multi_.get(), &milliseconds);
    set_timer(milliseconds);
  }

  void report_ended() {
    int left = 0;
    while (const CURLMsg* message = curl_multi_info_read(multi_.get(), &left)) {
      Running* running = nullptr;
      curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &running);
      running->code = message->data.result;
      running->ended.notify_all();
    }
  }

  void set_timer(long milliseconds) {
    timer_ = milliseconds < 0 ? Deadline::max() : RealClock::now() + std::chrono::milliseconds{milliseconds};
  }

  static int on_socket(CURL*, curl_socket_t socket, int wanted, void* self, void*) {
    const int set = static_cast<HttpsClient*>(self)->sockets_.get();
    if (wanted == CURL_POLL_REMOVE) {
      epoll_ctl(set, EPOLL_CTL_DEL, socket, nullptr);
      return 0;
    }
    epoll_event event{};
    event.data.fd = socket;
    if ((wanted & CURL_POLL_IN) != 0) event.events |= EPOLLIN;
    if ((wanted & CURL_POLL_OUT) != 0) event.events |= EPOLLOUT;
    // If this fails the one transfer times out, whereas reporting it would end them all.
    if (epoll_ctl(set, EPOLL_CTL_ADD, socket, &event) != 0) epoll_ctl(set, EPOLL_CTL_MOD, socket, &event);
    return 0;
  }

  static int on_timer(CURLM*, long milliseconds, void* self) {
    auto& client = *static_cast<HttpsClient*>(self);
    const Deadline awaited = client.timer_;
    client.set_timer(milliseconds);
    if (client.timer_ < awaited) client.watch_.wake();
    return 0;
  }

  OwnTrust trust_;
  int speed_;
  Limits limits_;
  std::size_t most_connections_ = std::max<std::size_t>(limits_.open_files / 4, 2);
  /// Beside its connection, a transfer may hold a file or the sockets of a name look-up.
  Slots slots_{most_connections_ / 2};
  Descriptor sockets_{epoll_create1(EPOLL_CLOEXEC)};
  Watch watch_;
  Deadline timer_ = Deadline::max();
  HostCaches caches_{limits_};
  /// Last, because it calls back while it is destroyed.
  Owned<CURLM, curl_multi_cleanup> multi_;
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
