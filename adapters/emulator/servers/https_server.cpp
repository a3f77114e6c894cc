#include "adapters/emulator/servers/https_server.hpp"

#include <algorithm>
#include <new>

#include "adapters/emulator/servers/form_parser.hpp"
#include "adapters/emulator/servers/http_text.hpp"
#include "adapters/emulator/servers/intake.hpp"
#include "adapters/emulator/servers/tls_stream.hpp"

namespace podwave::emulator {
namespace {

/// The requests of one connection. Its steps give false when the connection is to be given up.
class Conversation {
 public:
  Conversation(io::Runtime& runtime, Endpoints& endpoints, TlsStream& stream)
      : runtime_(runtime), endpoints_(endpoints), stream_(stream) {}

  io::Task<bool> answer_next_request() {
    std::size_t end = 0;
    while ((end = unread_.find(end_of_head)) == std::string::npos) {
      if (unread_.size() > longest_head) co_return co_await reject(431, "the request's head is too long");
      if (!co_await stream_.read_into(unread_)) co_return false;
    }
    if (!endpoints_.is_listening(stream_.host(), Service::https)) co_return false;
    auto head = parse_request_head(std::string_view{unread_}.substr(0, end));
    unread_.erase(0, end + end_of_head.size());
    if (!head) co_return co_await reject(head.error().status, head.error().reason);

    if (!co_await read_body(*head)) co_return false;
    head->request.is_on_used_connection = std::exchange(is_used_, true);
    const auto response = co_await endpoints_.serve(stream_.host(), std::move(head->request));
    if (!response) co_return false;
    co_return co_await reply(*response, head->keeps_alive && !ends_connection(*response));
  }

 private:
  using Sink = std::function<void(std::string_view)>;

  io::Task<bool> read_body(RequestHead& head) {
    if (head.expects_continue) {
      const bool is_written = co_await stream_.write("HTTP/1.1 100 Continue\r\n\r\n");
      if (!is_written) co_return false;
    }
    if (head.boundary) co_return co_await read_form(head);
    if (head.is_file) co_return co_await read_file_body(head);
    while (unread_.size() < head.content_length) {
      const bool has_more = co_await stream_.read_into(unread_);
      if (!has_more) co_return false;
    }
    head.request.body = unread_.substr(0, head.content_length);
    unread_.erase(0, head.content_length);
    co_return true;
  }

  io::Task<bool> read_file_body(RequestHead& head) {
    UploadBuilder file;
    const Sink keep = [&file](std::string_view bytes) { file.add(bytes); };
    const bool is_whole = co_await feed_at_pace(keep, head.content_length);
    head.request.file = file.finish();
    co_return is_whole;
  }

  io::Task<bool> read_form(RequestHead& head) {
    FormParser form{*head.boundary};
    const Sink parse = [&form](std::string_view bytes) { form.feed(bytes); };
    const bool is_whole = co_await feed_at_pace(parse, head.content_length);
    if (!is_whole) co_return false;
    auto parts = form.finish();
    if (!parts) co_return co_await reject(400, "the multipart form is malformed");
    head.request.parts = *std::move(parts);
    co_return true;
  }

  io::Task<bool> feed_at_pace(const Sink& sink, std::uint64_t left) {
    Intake intake{runtime_, endpoints_, stream_.host(), Service::https};
    while (left > 0) {
      if (unread_.empty()) {
        if (!co_await stream_.read_into(unread_)) co_return false;
      }
      const std::size_t count = std::min<std::uint64_t>(left, unread_.size());
      sink(std::string_view{unread_}.substr(0, count));
      unread_.erase(0, count);
      left -= count;
      if (!co_await intake.take(count)) co_return false;
    }
    co_return true;
  }

  io::Task<bool> reject(int status, std::string reason) {
    const io::HttpResponse response{status, {{"content-type", "text/plain"}}, std::move(reason) + "\n"};
    co_return co_await reply(response, false);
  }

  io::Task<bool> reply(const io::HttpResponse& response, bool keeps_alive) {
    const bool is_written = co_await stream_.write(format_response(response, keeps_alive));
    if (is_written && !keeps_alive) co_await stream_.finish();
    co_return is_written&& keeps_alive;
  }

  io::Runtime& runtime_;
  Endpoints& endpoints_;
  TlsStream& stream_;
  std::string unread_;
  bool is_used_ = false;
};

}  // namespace

HttpsServer::HttpsServer(io::Runtime& runtime, Endpoints& endpoints, const std::filesystem::path& key_folder)
    : runtime_(runtime), endpoints_(endpoints), authority_(key_folder), context_(SSL_CTX_new(TLS_server_method())) {
  if (!context_) throw std::bad_alloc{};
  SSL_CTX_set_min_proto_version(context_.get(), TLS1_2_VERSION);
  // Sessions are resumed from tickets, which the clients keep.
  SSL_CTX_set_session_cache_mode(context_.get(), SSL_SESS_CACHE_OFF);
  SSL_CTX_set_num_tickets(context_.get(), 1);
  SSL_CTX_set_mode(context_.get(), SSL_MODE_RELEASE_BUFFERS | SSL_MODE_NO_AUTO_CHAIN);
  SSL_CTX_set_read_ahead(context_.get(), 1);
}

io::Task<> HttpsServer::serve(Caller caller) {
  unsigned& outages = outages_[caller.host];
  if (!endpoints_.is_listening(caller.host, Service::https)) {
    ++outages;
    co_return;
  }
  X509* const certificate = authority_.certificate_of(caller.host);
  TlsStream stream{runtime_, context_.get(), certificate, authority_.key_of_hosts(), std::move(caller), outages};
  Conversation conversation{runtime_, endpoints_, stream};
  bool is_open = co_await stream.shake_hands();
  if (is_open) ++(stream.is_resumed() ? handshakes_.resumed : handshakes_.full);
  while (is_open) is_open = co_await conversation.answer_next_request();
}

}  // namespace podwave::emulator
