#include "cli/web/server.hpp"

#include <list>
#include <optional>
#include <thread>

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <fcntl.h>
#include <fmt/core.h>

#include "cli/web/html.hpp"
#include "plans/base/error.hpp"

namespace podwave::cli::web {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;
using namespace std::chrono_literals;

using Request = http::request<http::empty_body>;
using Response = http::response<http::string_body>;

/// Visitors must not use up the open files that the controller needs.
constexpr std::size_t most_connections = 16;
constexpr auto time_to_ask = 10s;
constexpr auto time_to_receive = 120s;

Reply reply_to(const Request& request, const Door& door, const Handler& handler) {
  if (!door.answers_to(request[http::field::host]))
    return {.status = 421, .body = "Ask for this page by its loopback address, or give podwave a --token-file.\n"};
  if (!door.admits(request[http::field::authorization]))
    return {.status = 401, .body = "Give the token as a bearer token, or as the password of any user.\n"};
  if (request.method() != http::verb::get && request.method() != http::verb::head)
    return {.status = 405, .body = "This page only shows. Steer with the command line.\n"};
  try {
    return handler(request.target());
  } catch (const std::exception& error) {
    return {.status = 500, .body = fmt::format("podwave could not answer: {}\n", error.what())};
  }
}

Response respond(const Request& request, const Door& door, const Handler& handler) {
  Reply reply = reply_to(request, door, handler);
  Response response{static_cast<http::status>(reply.status), request.version(), std::move(reply.body)};
  response.set(http::field::content_type, reply.type);
  response.set(http::field::cache_control, "no-store");
  response.set("Content-Security-Policy", fmt::format("{}; frame-ancestors 'none'", content_policy));
  response.set("X-Content-Type-Options", "nosniff");
  if (reply.status == 401) response.set(http::field::www_authenticate, R"(Basic realm="podwave")");
  if (reply.status == 405) response.set(http::field::allow, "GET, HEAD");
  response.keep_alive(false);
  response.prepare_payload();
  if (request.method() == http::verb::head) response.body().clear();
  return response;
}

/// Hooks and probes, which the controller runs, must not inherit it.
void keep_from_children(int descriptor) {
  fcntl(descriptor, F_SETFD, FD_CLOEXEC);
}

/// One request and its answer. It lives for as long as an operation on it is pending.
class Exchange : public std::enable_shared_from_this<Exchange> {
 public:
  Exchange(tcp::socket socket, const Door& door, const Handler& handler)
      : socket_(std::move(socket)), deadline_(socket_.get_executor()), door_(door), handler_(handler) {}

  void start(asio::ssl::context* tls) {
    close_after(time_to_ask);
    if (tls == nullptr) return read(socket_);
    secured_.emplace(socket_, *tls)
        .async_handshake(asio::ssl::stream_base::server, [self = shared_from_this()](error_code error) {
          if (!error) self->read(*self->secured_);
        });
  }

  void close() {
    error_code ignored;
    socket_.close(ignored);
  }
  [[nodiscard]] bool has_asked() const { return parser_.is_done(); }

 private:
  void close_after(std::chrono::seconds patience) {
    deadline_.expires_after(patience);
    deadline_.async_wait([weak = weak_from_this()](error_code error) {
      if (const auto self = weak.lock(); self && !error) self->close();
    });
  }

  template <class Stream>
  void read(Stream& stream) {
    http::async_read(stream, buffer_, parser_, [self = shared_from_this(), &stream](error_code error, std::size_t) {
      // A request with a body is still told why it is refused.
      if (error && !(error == http::error::unexpected_body && self->parser_.is_header_done())) return;
      self->response_ = respond(self->parser_.get(), self->door_, self->handler_);
      self->close_after(time_to_receive);
      http::async_write(stream, self->response_, [self](error_code, std::size_t) { self->finish(); });
    });
  }

  void finish() {
    close_after(1s);
    if (secured_) secured_->async_shutdown([self = shared_from_this()](error_code) {});
  }

  tcp::socket socket_;
  std::optional<asio::ssl::stream<tcp::socket&>> secured_;
  asio::steady_timer deadline_;
  const Door& door_;
  const Handler& handler_;
  boost::beast::flat_buffer buffer_;
  http::request_parser<http::empty_body> parser_;
  Response response_;
};

std::optional<asio::ssl::context> tls_for(const Door& door) {
  if (door.certificate.empty()) return std::nullopt;
  asio::ssl::context tls{asio::ssl::context::tls_server};
  SSL_CTX_set_min_proto_version(tls.native_handle(), TLS1_2_VERSION);
  // Or else a key with a passphrase would be asked about at the terminal.
  tls.set_password_callback([](std::size_t, asio::ssl::context::password_purpose) { return std::string{}; });
  error_code error;
  tls.use_certificate_chain_file(door.certificate, error);
  if (error) throw InputError{fmt::format("--tls-cert: cannot use {}: {}", door.certificate, error.message())};
  tls.use_private_key_file(door.key, asio::ssl::context::pem, error);
  if (error || SSL_CTX_check_private_key(tls.native_handle()) != 1) {
    throw InputError{
        fmt::format("--tls-key: cannot use {}: {}", door.key, error ? error.message() : "it is not the certificate's")};
  }
  return tls;
}

class BeastServer : public Server {
 public:
  BeastServer(Door door, Handler handler) : door_(std::move(door)), handler_(std::move(handler)), tls_(tls_for(door_)) {
    error_code error = listen(door_.address.port);
    if (error && door_.may_move) error = listen(0);
    if (error) throw InputError{fmt::format("cannot listen on {}: {}", to_string(door_.address), error.message())};
    door_.address.port = acceptor_.local_endpoint().port();
    accept();
    thread_ = std::thread{[this] { context_.run(); }};
  }
  ~BeastServer() override {
    context_.stop();
    thread_.join();
  }
  BeastServer(const BeastServer&) = delete;
  BeastServer& operator=(const BeastServer&) = delete;

  [[nodiscard]] std::string url() const override {
    return fmt::format("{}://{}", tls_ ? "https" : "http", to_string(door_.address));
  }

 private:
  error_code listen(std::uint16_t port) {
    try {
      acceptor_ = tcp::acceptor{context_, {asio::ip::make_address(door_.address.host), port}};
    } catch (const boost::system::system_error& failure) {
      return failure.code();
    }
    keep_from_children(acceptor_.native_handle());
    return {};
  }

  void accept() {
    acceptor_.async_accept([this](error_code error, tcp::socket socket) {
      if (!error) {
        admit(std::move(socket));
        return accept();
      }
      // Such as for want of open files, which takes a while to pass.
      pause_.expires_after(200ms);
      pause_.async_wait([this](error_code) { accept(); });
    });
  }

  void admit(tcp::socket socket) {
    keep_from_children(socket.native_handle());
    exchanges_.remove_if([](const std::weak_ptr<Exchange>& exchange) { return exchange.expired(); });
    if (exchanges_.size() >= most_connections) {
      // Those that say nothing must not keep out one that would.
      const auto silent =
          std::ranges::find_if(exchanges_, [](const auto& exchange) { return !exchange.lock()->has_asked(); });
      if (silent == exchanges_.end()) return;
      silent->lock()->close();
      exchanges_.erase(silent);
    }
    const auto exchange = std::make_shared<Exchange>(std::move(socket), door_, handler_);
    exchanges_.push_back(exchange);
    exchange->start(tls_ ? &*tls_ : nullptr);
  }

  Door door_;
  Handler handler_;
  std::optional<asio::ssl::context> tls_;
  asio::io_context context_{1};
  tcp::acceptor acceptor_{context_};
  asio::steady_timer pause_{context_};
  /// Oldest first.
  std::list<std::weak_ptr<Exchange>> exchanges_;
  std::thread thread_;
};

}  // namespace

std::unique_ptr<Server> start_server(Door door, Handler handler) {
  return std::make_unique<BeastServer>(std::move(door), std::move(handler));
}

}  // namespace podwave::cli::web
