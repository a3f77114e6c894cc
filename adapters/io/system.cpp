#include "adapters/io/system.hpp"

#include <algorithm>
#include <csignal>

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/resource.h>
#include <sys/socket.h>

namespace podwave::io {

void ignore_broken_pipes() {
  std::signal(SIGPIPE, SIG_IGN);
}

std::size_t claim_open_files() {
  // Beyond this, the memory that idle connections take costs more than they save.
  constexpr rlim_t useful = 32768;
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  const rlimit raised{std::min(limit.rlim_max, useful), limit.rlim_max};
  if (limit.rlim_cur < raised.rlim_cur && setrlimit(RLIMIT_NOFILE, &raised) == 0) limit = raised;
  return std::min(limit.rlim_cur, useful);
}

void send_without_delay(int socket) {
  const int on = 1;
  setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
}

}  // namespace podwave::io
