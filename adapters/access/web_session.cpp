#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/access/sessions.hpp"
#include "adapters/access/web.hpp"
#include "adapters/io/echoes.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters {
namespace {

constexpr const char* root_path = "/redfish/v1/";
constexpr const char* usual_login_path = "/redfish/v1/SessionService/Sessions";

bool is_unauthorized(const io::HttpResult& result) {
  return result && result->status == 401;
}

bool is_session_path(std::string_view path) {
  if (path.ends_with('/')) path.remove_suffix(1);
  const std::size_t last = path.rfind('/');
  const std::string id = lower_case(path.substr(last + 1));
  return lower_case(path.substr(0, last)).ends_with("/sessions") && !id.starts_with('.') && !id.starts_with("%2e") &&
         !id.empty() && !contains(id, "%2f");
}

}  // namespace

io::Task<io::HttpResult> Web::transmit(io::HttpRequest outgoing) {
  const std::string resource{resource_of(outgoing.method, outgoing.target)};
  co_await errand_.begin_request(peer_, resource);
  io::HttpResult result = co_await errand_.peers().outside().http.send(std::move(outgoing));
  errand_.end_request(peer_, resource);
  co_return result;
}

io::Task<std::optional<Answer>> Web::read_root() {
  const io::HttpResult result = co_await transmit(request(io::Method::get, root_path));
  if (is_unauthorized(result)) {
    session_->root_needs_login = true;
    session_->login_path = usual_login_path;
    co_return std::nullopt;
  }
  Answer answer = interpret(result, io::Method::get, root_path);
  if (answer) {
    const std::string_view link = answer->body["Links"]["Sessions"]["@odata.id"].text();
    session_->login_path = link.empty() ? usual_login_path : path_of(link);
  }
  co_return answer;
}

io::Task<std::optional<Silence>> Web::log_in() {
  const io::Login login = co_await errand_.peers().web_login(endpoint_);
  io::HttpRequest outgoing = request(io::Method::post, session_->login_path);
  const std::string password = json_string(login.password.reveal());
  outgoing.json = fmt::format(R"({{"UserName":{},"Password":{}}})", json_string(login.user), password);
  co_await errand_.begin_request(peer_, "");
  io::HttpResult result = co_await errand_.peers().outside().http.send(std::move(outgoing));

  // Kept before a cancellation can strike, so that the session is still deleted.
  std::optional<Reply> opened;
  if (result && result->status < 300) {
    opened = Reply{.body = Json::parse(result->body), .headers = result->headers};
    std::string_view link = opened->header("location");
    if (link.empty()) link = opened->body["@odata.id"].text();
    // Some BMCs put a name of their own before the path.
    const std::size_t start = link.find("/redfish/");
    session_->token = Secret(std::string{opened->header("x-auth-token")});
    // It will be deleted, so it must be a session.
    if (start != std::string_view::npos && !session_->token.empty() && is_session_path(link.substr(start)))
      session_->path = link.substr(start);
  }
  errand_.end_request(peer_, "");
  if (opened) {
    session_->is_offered = !session_->token.empty();
    co_return std::nullopt;
  }

  // An error may quote what it was sent.
  if (result) io::blank_out(login.password.reveal(), result->body);
  const Answer answer = interpret(result, io::Method::post, session_->login_path);
  if (!answer) co_return answer.error();
  if (answer->status != 404 && answer->status != 405 && answer->status != 501) {
    co_return errand_.login_rejected(peer_, answer->complaint);
  }
  session_->is_offered = false;
  co_return std::nullopt;
}

io::Task<std::optional<Silence>> Web::join_session() {
  const io::Slots::Held turn = co_await session_->turn.take();
  if (!session_->token.empty() || !session_->is_offered) co_return std::nullopt;
  if (session_->login_path.empty()) {
    const std::optional<Answer> root = co_await read_root();
    if (root && !*root) co_return root->error();
  }
  co_return co_await log_in();
}

io::Task<Answer> Web::exchange_in_session(io::HttpRequest outgoing) {
  Sessions& sessions = errand_.peers().sessions();
  if (!session_) session_ = sessions.use(endpoint_);
  if (outgoing.target == root_path && !session_->root_needs_login) {
    std::optional<Answer> root = co_await read_root();
    if (root) co_return std::move(*root);
  }
  for (bool is_new = session_->token.empty();; is_new = true) {
    const std::optional<Silence> silence = co_await join_session();
    if (silence) co_return *silence;
    if (!session_->is_offered) co_return co_await exchange_with_password(outgoing);

    outgoing.session_token = session_->token;
    const io::HttpResult result = co_await transmit(outgoing);
    if (is_unauthorized(result)) {
      const io::Slots::Held turn = co_await session_->turn.take();
      if (session_->token.reveal() == outgoing.session_token.reveal()) co_await sessions.log_out(*session_);
      // An old session may simply have expired, which says nothing against the password.
      if (!is_new) continue;
    } else if (result) {
      peer_.login_accepted();
    }
    co_return interpret(result, outgoing.method, outgoing.target);
  }
}

}  // namespace podwave::adapters
