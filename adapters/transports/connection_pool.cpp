#include "adapters/transports/connection_pool.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <optional>
#include <span>
#include <stdexcept>
#include <system_error>

#include <sys/epoll.h>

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

}  // namespace

std::shared_ptr<ConnectionPool> ConnectionPool::start(Runtime& runtime) {
  auto pool = std::make_shared<ConnectionPool>(runtime);
  runtime.spawn(drive(pool));
  return pool;
}

ConnectionPool::ConnectionPool(Runtime& runtime)
    : sockets_(epoll_create1(EPOLL_CLOEXEC)), watch_(runtime), multi_(curl_multi_init()) {
  if (!sockets_.is_open() || !multi_) throw std::system_error{errno, std::generic_category(), "cannot set up HTTPS"};
  curl_multi_setopt(multi_.get(), CURLMOPT_SOCKETFUNCTION, &on_socket);
  curl_multi_setopt(multi_.get(), CURLMOPT_SOCKETDATA, this);
  curl_multi_setopt(multi_.get(), CURLMOPT_TIMERFUNCTION, &on_timer);
  curl_multi_setopt(multi_.get(), CURLMOPT_TIMERDATA, this);
}

void ConnectionPool::set_most_connections(std::size_t count) {
  curl_multi_setopt(multi_.get(), CURLMOPT_MAXCONNECTS, static_cast<long>(count));
  curl_multi_setopt(multi_.get(), CURLMOPT_MAX_TOTAL_CONNECTIONS, static_cast<long>(count));
}

Task<CURLcode> ConnectionPool::perform(CURL* transfer) {
  Running running{multi_.get(), transfer};
  ++transfers_;
  while (!running.code) co_await running.ended.wait();
  co_return *running.code;
}

void ConnectionPool::retire() {
  is_retired_ = true;
  watch_.wake();
}

Task<> ConnectionPool::drive(std::shared_ptr<ConnectionPool> pool) {
  for (;;) {
    pool->advance();
    pool->report_ended();
    if (pool->is_retired_ && pool->transfers_ == 0) co_return;
    pool->watch_.wake_when_readable(pool->sockets_.get());
    // A timer that is already due would keep the other tasks from their turn.
    const Deadline soonest = RealClock::now() + std::chrono::microseconds{100};
    co_await pool->watch_.wait(std::max(pool->timer_, soonest));
  }
}

void ConnectionPool::advance() {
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

void ConnectionPool::report_ended() {
  int left = 0;
  while (const CURLMsg* message = curl_multi_info_read(multi_.get(), &left)) {
    Running* running = nullptr;
    curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &running);
    running->code = message->data.result;
    running->ended.notify_all();
    --transfers_;
  }
}

void ConnectionPool::set_timer(long milliseconds) {
  timer_ = milliseconds < 0 ? Deadline::max() : RealClock::now() + std::chrono::milliseconds{milliseconds};
}

int ConnectionPool::on_socket(CURL*, curl_socket_t socket, int wanted, void* self, void*) {
  const int set = static_cast<ConnectionPool*>(self)->sockets_.get();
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

int ConnectionPool::on_timer(CURLM*, long milliseconds, void* self) {
  auto& pool = *static_cast<ConnectionPool*>(self);
  const Deadline awaited = pool.timer_;
  pool.set_timer(milliseconds);
  if (pool.timer_ < awaited) pool.watch_.wake();
  return 0;
}

}  // namespace podwave::io
