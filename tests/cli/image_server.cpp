#include "tests/cli/image_server.hpp"

#include <stdexcept>
#include <utility>

#include <fmt/core.h>
#include <netinet/in.h>
#include <openssl/ssl.h>
#include <sys/socket.h>

#include "adapters/emulator/servers/authority.hpp"
#include "plans/base/text.hpp"

namespace podwave::test {

ImageServer::ImageServer(const std::filesystem::path& key_folder)
    : context_(SSL_CTX_new(TLS_server_method()), SSL_CTX_free),
      listener_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  io::ignore_broken_pipes();
  emulator::Authority authority{key_folder};
  SSL_CTX_use_certificate(context_.get(), authority.certificate_of("127.0.0.1"));
  SSL_CTX_use_PrivateKey(context_.get(), authority.key_of_hosts());
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  auto* general = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;
  if (bind(listener_.get(), general, size) != 0 || listen(listener_.get(), 8) != 0 ||
      getsockname(listener_.get(), general, &size) != 0) {
    throw std::runtime_error{"cannot listen on loopback"};
  }
  port_ = ntohs(address.sin_port);
  thread_ = std::jthread{[this] {
    for (;;) {
      const Descriptor connection{accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC)};
      if (!connection.is_open()) return;
      answer(connection.get());
    }
  }};
}

ImageServer::~ImageServer() {
  shutdown(listener_.get(), SHUT_RDWR);
}

std::string ImageServer::url(const std::string& target) const {
  return fmt::format("https://127.0.0.1:{}{}", port_, target);
}

void ImageServer::reply(const std::string& target, std::string whole) {
  const std::scoped_lock lock{mutex_};
  replies_[target] = std::move(whole);
}

void ImageServer::hold(const std::string& target, const std::string& content) {
  reply(target, fmt::format("HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{}", content.size(), content));
}

void ImageServer::redirect(const std::string& target, const std::string& location) {
  reply(target, fmt::format("HTTP/1.1 302 Found\r\nLocation: {}\r\nContent-Length: 5\r\n\r\nmoved", location));
}

std::vector<std::string> ImageServer::take_requests() {
  const std::scoped_lock lock{mutex_};
  return std::exchange(requests_, {});
}

void ImageServer::answer(int connection) {
  const io::Owned<SSL, SSL_free> stream{SSL_new(context_.get())};
  SSL_set_fd(stream.get(), connection);
  if (SSL_accept(stream.get()) != 1) return;
  std::string head;
  for (char letter = 0; !head.ends_with("\r\n\r\n"); head += letter) {
    if (SSL_read(stream.get(), &letter, 1) != 1) return;
  }
  const std::string target{split(head, ' ').at(1)};
  const std::scoped_lock lock{mutex_};
  std::string& request = requests_.emplace_back(target);
  for (const std::string_view line : split(head, '\r')) {
    if (line.starts_with("\nAuthorization:")) request += line.substr(line.find(':') + 1);
  }
  const std::string whole =
      replies_.contains(target) ? replies_.at(target) : "HTTP/1.1 404 Not Found\r\nContent-Length: 2\r\n\r\nno";
  SSL_write(stream.get(), whole.data(), static_cast<int>(whole.size()));
  SSL_shutdown(stream.get());
}

}  // namespace podwave::test
