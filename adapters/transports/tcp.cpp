#include "adapters/transports/tcp.hpp"

#include <cerrno>
#include <optional>
#include <vector>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <poll.h>

#include "adapters/io/system.hpp"
#include "adapters/transports/faults.hpp"

namespace podwave::io {
namespace {

namespace ip = boost::asio::ip;
using Candidates = Result<std::vector<ip::tcp::endpoint>, Fault>;

/// Asio's resolver works on a thread of its own, and may answer after its asker has given up.
struct LookUp {
  explicit LookUp(Runtime& runtime) : resolver(runtime.context()), watch(runtime) {}

  ip::tcp::resolver resolver;
  DescriptorWatch watch;
  std::optional<Candidates> answer;
};

std::shared_ptr<LookUp> start_look_up(Runtime& runtime, const Address& address) {
  auto look_up = std::make_shared<LookUp>(runtime);
  const auto take = [weak = std::weak_ptr{look_up}, address](boost::system::error_code error,
                                                             const ip::tcp::resolver::results_type& found) {
    const auto self = weak.lock();
    if (!self) return;
    if (error == boost::asio::error::host_not_found) {
      self->answer = cannot_connect(address, no_such_host);
    } else if (error) {
      self->answer = cannot_connect(address, "its name cannot be looked up: " + error.message());
    } else {
      self->answer = std::vector<ip::tcp::endpoint>(found.begin(), found.end());
    }
    self->watch.wake();
  };
  look_up->resolver.async_resolve(address.host, std::to_string(address.port), ip::tcp::resolver::numeric_service, take);
  return look_up;
}

Task<Candidates> candidates_for(Runtime& runtime, const Address& address, Deadline deadline) {
  boost::system::error_code not_literal;
  const ip::tcp::endpoint literal{ip::make_address(address.host, not_literal), address.port};
  if (!not_literal) co_return std::vector<ip::tcp::endpoint>(1, literal);

  const auto look_up = start_look_up(runtime, address);
  while (!look_up->answer) {
    const bool in_time = co_await look_up->watch.wait(deadline);
    if (!in_time) co_return cannot_connect(address, "looking up its name timed out");
  }
  co_return *std::move(look_up->answer);
}

/// Returns an `errno`, or zero.
Task<int> connect_socket(Runtime& runtime, int socket, ip::tcp::endpoint peer, Deadline deadline) {
  if (connect(socket, peer.data(), static_cast<socklen_t>(peer.size())) != 0 && errno != EINPROGRESS) co_return errno;
  DescriptorWatch watch{runtime};
  pollfd settled{socket, POLLOUT, 0};
  while (poll(&settled, 1, 0) != 1) {
    watch.wake_when_writable(socket);
    const bool in_time = co_await watch.wait(deadline);
    if (!in_time) co_return ETIMEDOUT;
  }
  int error = 0;
  socklen_t size = sizeof error;
  getsockopt(socket, SOL_SOCKET, SO_ERROR, &error, &size);
  co_return error;
}

}  // namespace

Task<SocketResult> connect_tcp(Runtime& runtime, Address address, Deadline deadline) {
  const Candidates candidates = co_await candidates_for(runtime, address, deadline);
  if (!candidates) co_return candidates.error();

  int error = EHOSTUNREACH;
  auto left = std::ssize(*candidates);
  for (const ip::tcp::endpoint& peer : *candidates) {
    // A silent address must leave time for the others.
    const Deadline its_deadline = RealClock::now() + (deadline - RealClock::now()) / left--;
    const int number = ::socket(peer.protocol().family(), SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (number < 0) {
      error = errno;
      continue;
    }
    auto socket = std::make_unique<Descriptor>(number);
    error = co_await connect_socket(runtime, number, peer, its_deadline);
    if (error != 0) continue;
    send_without_delay(number);
    const int on = 1;
    setsockopt(number, SOL_SOCKET, SO_KEEPALIVE, &on, sizeof on);
    co_return std::move(socket);
  }
  co_return cannot_connect(address, describe_errno(error));
}

}  // namespace podwave::io
