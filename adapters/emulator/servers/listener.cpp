#include "adapters/emulator/servers/listener.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <optional>
#include <random>
#include <vector>

#include <arpa/inet.h>
#include <fmt/core.h>
#include <sys/socket.h>

#include "adapters/emulator/servers/servers.hpp"
#include "adapters/io/descriptor_watch.hpp"
#include "adapters/io/system.hpp"
#include "plans/base/error.hpp"

namespace podwave::emulator {
namespace {

using namespace std::chrono_literals;

int new_socket() {
  return socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
}

/// A socket bound to 127.0.0.1 refuses the other loopback addresses, so this binds to the interface instead.
bool bind_to_loopback(int socket, std::uint16_t port) {
  const int on = 1;
  constexpr std::string_view interface = "lo";
  const sockaddr_in any{.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_ANY)}};
  return setsockopt(socket, SOL_SOCKET, SO_BINDTODEVICE, interface.data(), interface.size()) == 0 &&
         setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) == 0 &&
         bind(socket, reinterpret_cast<const sockaddr*>(&any), sizeof any) == 0;
}

/// One end of a connection, if it is in 127.0.0.0/8. The machine's other addresses pass through `lo` too.
std::optional<std::string> loopback_end(int socket, decltype(&getsockname) ask) {
  sockaddr_in end{};
  socklen_t size = sizeof end;
  std::array<char, INET_ADDRSTRLEN> text{};
  if (ask(socket, reinterpret_cast<sockaddr*>(&end), &size) != 0) return std::nullopt;
  inet_ntop(AF_INET, &end.sin_addr, text.data(), text.size());
  if (!is_loopback(text.data())) return std::nullopt;
  return text.data();
}

std::vector<std::uint16_t> ports_never_used_for_calling() {
  unsigned first_outgoing = 32768;
  unsigned last_outgoing = 60999;
  std::ifstream{"/proc/sys/net/ipv4/ip_local_port_range"} >> first_outgoing >> last_outgoing;
  std::vector<std::uint16_t> ports;
  for (unsigned port = 10000; port <= 65535; ++port) {
    if (port < first_outgoing || port > last_outgoing) ports.push_back(static_cast<std::uint16_t>(port));
  }
  return ports;
}

}  // namespace

Listener::Listener(std::uint16_t port) : socket_(new_socket()) {
  if (!socket_.is_open() || !bind_to_loopback(socket_.get(), port) || listen(socket_.get(), SOMAXCONN) != 0) {
    const int cause = errno;
    throw InputError{fmt::format("cannot listen on loopback port {}: {}{}", port, std::strerror(cause),
                                 cause == EADDRINUSE ? " (is this lab being served already?)" : "")};
  }
}

io::Task<> Listener::accept_forever(io::Runtime& runtime, std::function<void(Caller)> take) const {
  io::DescriptorWatch watch{runtime};
  for (;;) {
    const int accepted = accept4(socket_.get(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (accepted >= 0) {
      auto socket = std::make_unique<Descriptor>(accepted);
      io::send_without_delay(accepted);
      auto host = loopback_end(accepted, &getsockname);
      if (host && loopback_end(accepted, &getpeername)) take({std::move(socket), *std::move(host)});
    } else if (errno == EAGAIN) {
      watch.wake_when_readable(socket_.get());
      co_await watch.wait();
    } else {
      // Out of descriptors, most likely. The caller stays queued, so asking again at once would spin.
      co_await watch.wait(io::RealClock::now() + 50ms);
    }
  }
}

Ports find_free_ports() {
  std::vector<std::uint16_t> candidates = ports_never_used_for_calling();
  // At random, so that labs which are made at the same time and served later differ.
  std::ranges::shuffle(candidates, std::mt19937{std::random_device{}()});
  std::vector<std::uint16_t> found;
  for (const std::uint16_t port : candidates) {
    const Descriptor trial{new_socket()};
    if (bind_to_loopback(trial.get(), port)) found.push_back(port);
    if (found.size() == 2) return {.https = found[0], .ssh = found[1]};
  }
  throw InputError{"cannot find two free loopback ports above 9999 and outside net.ipv4.ip_local_port_range"};
}

}  // namespace podwave::emulator
