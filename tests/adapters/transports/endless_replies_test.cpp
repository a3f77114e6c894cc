#include <catch2/catch.hpp>
#include <netinet/in.h>
#include <sys/socket.h>

#include "tests/adapters/transports/small_lab.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;

/// A host on loopback that answers with `head`, and then with `piece` again and again.
class Babbler {
 public:
  Babbler(std::string head, std::string piece) : unsent_(std::move(head)), piece_(std::move(piece)) {
    const sockaddr_in local{AF_INET, htons(address.port), {htonl(INADDR_LOOPBACK)}};
    REQUIRE(bind(listener_.get(), reinterpret_cast<const sockaddr*>(&local), sizeof local) == 0);
    REQUIRE(listen(listener_.get(), 1) == 0);
  }

  void go_on() {
    if (!connection_ || !connection_->is_open()) connection_.emplace(accept(listener_.get(), nullptr, nullptr));
    if (unsent_.empty()) unsent_ = piece_;
    const ssize_t sent = send(connection_->get(), unsent_.data(), unsent_.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent > 0) unsent_.erase(0, static_cast<std::size_t>(sent));
  }

  const Address address{"127.0.0.1", emulator::find_free_ports().https};

 private:
  Descriptor listener_{socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0)};
  std::optional<Descriptor> connection_;
  std::string unsent_;
  std::string piece_;
};

/// Another host must be answered meanwhile.
std::string fault_from(Babbler babbler, Duration between_pieces, std::chrono::seconds timeout) {
  std::optional<io::HttpResult> result;
  std::optional<io::HttpResult> other;
  const SmallLab lab{{.reply_bytes = 1'000'000}};
  io::HttpRequest request = lab.request(io::Method::get, "/");
  request.address = babbler.address;
  request.route = std::make_shared<io::Route>(io::Route{.plain = true});
  request.timeout = timeout;
  lab.runtime->spawn(keep_result(lab.http->send(request), result));
  lab.runtime->spawn(keep_result(lab.http->send(lab.request(io::Method::get, "/hello")), other));
  auto next_piece = std::chrono::steady_clock::now();
  lab.run_until([&] {
    if (std::chrono::steady_clock::now() >= next_piece) {
      babbler.go_on();
      next_piece += between_pieces;
    }
    return result && other;
  });
  require_success(*other);
  REQUIRE_FALSE(*result);
  return result->error().message;
}

TEST_CASE("a reply that trickles ends at the request's time-out", "[long]") {
  const std::string head = GENERATE("HTTP/1.1 200 OK\r\nX-Slow: ", "HTTP/1.1 200 OK\r\nContent-Length: 900000\r\n\r\n");
  CHECK_THAT(fault_from({head, "a"}, 50ms, 1s), Catch::EndsWith("timed out"));
}

TEST_CASE("a reply without an end is cut off at the ceiling, in its body or in its headers") {
  const std::string filler(0x8000, 'a');
  CHECK_THAT(
      fault_from({"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n", "8000\r\n" + filler + "\r\n"}, 0s, ample),
      Catch::Contains("longer than 1,000,000 bytes"));
  CHECK_THAT(fault_from({"HTTP/1.1 200 OK\r\n", "X-More: " + filler + "\r\n"}, 0s, ample),
             !Catch::EndsWith("timed out"));
}

}  // namespace
}  // namespace podwave::test
