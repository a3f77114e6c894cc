#include "adapters/access/sessions.hpp"

#include "adapters/io/http.hpp"

namespace podwave::adapters {
namespace {

constexpr int logout_tries = 3;
/// In real time.
constexpr std::chrono::seconds logout_timeout{10};

}  // namespace

std::shared_ptr<Session> Sessions::use(const Endpoint& endpoint) {
  Session& session = sessions_[&endpoint];
  std::shared_ptr<Session> used = session.users.lock();
  if (!used) {
    session.endpoint = &endpoint;
    used = std::shared_ptr<Session>(&session, [this](Session* unused) { begin_closing(*unused); });
    session.users = used;
  }
  return used;
}

void Sessions::begin_closing(Session& session) {
  ++closing_;
  peers_.outside().runtime.spawn(close(session));
}

io::Task<> Sessions::close(Session& session) {
  const io::Slots::Held turn = co_await session.turn.take();
  if (is_ending_ || session.users.expired()) co_await log_out(session);
  --closing_;
}

io::Task<> Sessions::log_out(Session& session) {
  const io::HttpRequest request{.address = session.endpoint->https(),
                                .method = io::Method::remove,
                                .target = std::exchange(session.path, ""),
                                .timeout = logout_timeout,
                                .route = peers_.route_to(*session.endpoint),
                                .session_token = std::exchange(session.token, Secret())};
  if (request.target.empty()) co_return;
  for (int tries = 1;; ++tries) {
    const io::HttpResult result = co_await peers_.outside().http.send(request);
    // A 401 is as often a BMC's whim as the end of the session.
    const bool is_settled = result && result->status < 500 && (result->status != 401 || tries > 1);
    if (is_settled || tries == logout_tries) break;
    co_await peers_.outside().runtime.sleep_for(polling_floor);
  }
}

void Sessions::await_logouts() {
  if (closing_ == 0) return;
  io::Runtime& runtime = peers_.outside().runtime;
  runtime.run_until(runtime.now() + logout_timeout * runtime.speed(), [this] { return closing_ == 0; });
}

void Sessions::end_all() {
  is_ending_ = true;
  for (auto& [endpoint, session] : sessions_) {
    if (!session.users.expired()) begin_closing(session);
  }
  await_logouts();
  is_ending_ = false;
}

}  // namespace podwave::adapters
