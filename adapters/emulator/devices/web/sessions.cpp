#include "adapters/emulator/devices/web/sessions.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/emulator/devices/web/redfish.hpp"
#include "adapters/emulator/site.hpp"
#include "plans/base/random.hpp"

namespace podwave::emulator::redfish {
namespace {

constexpr std::string_view service_path = "/redfish/v1/SessionService";

std::string path_of(std::string_view id) {
  return fmt::format("{}/{}", sessions_path, id);
}

std::string session_resource(std::string_view id, const Account& account) {
  return resource(path_of(id), "Session.v1_5_0", R"("UserName":)" + json_string(account.user));
}

}  // namespace

bool Sessions::is_login(const Request& request) {
  return request.method == "POST" && request.path == sessions_path;
}

void Sessions::expire(Duration idle_timeout, Instant now) {
  std::erase_if(sessions_, [&](const Session& session) { return now - session.used >= idle_timeout; });
}

bool Sessions::admits(const Request& request, const SessionRules& rules, Instant now) {
  // A session is not idle while its upload arrives.
  expire(rules.idle_timeout * request.speed, now - request.upload_took);
  const auto found = std::ranges::find(sessions_, request.header("x-auth-token"), &Session::token);
  if (found == sessions_.end()) return false;
  found->used = now;
  return true;
}

Reply Sessions::log_in(const Request& request, const SessionRules& rules, Instant now) {
  const auto user = string_at(request.body, "/UserName");
  const auto password = string_at(request.body, "/Password");
  if (!user || !password) return error(400, "PropertyMissing", "UserName and Password are required.");
  if (*user != request.account->user || *password != request.account->password.reveal()) return unauthorised();
  if (sessions_.size() >= rules.most) return error(503, rules.full, "No more sessions can be opened.");
  // By address, so that one service's token is no good on another.
  Random random(++logins_ ^ static_cast<std::uint64_t>(now.time_since_epoch().count()) << 16, request.header("host"));
  const Session& session = sessions_.emplace_back(
      Session{std::to_string(logins_), fmt::format("{:016x}{:016x}", random.next(), random.next()), now});
  return {201, session_resource(session.id, *request.account), path_of(session.id), {{"x-auth-token", session.token}}};
}

std::optional<Reply> Sessions::answer(const Request& request, const SessionRules& rules, Instant now) {
  if (!request.after(service_path)) return {};
  expire(rules.idle_timeout * request.speed, now);
  if (is_login(request)) return log_in(request, rules, now);
  if (!request.is_logged_in) return unauthorised();

  const auto named = std::ranges::find(sessions_, request.path, [](const Session& one) { return path_of(one.id); });
  const bool is_session = named != sessions_.end();
  if (!is_session && request.path != service_path && request.path != sessions_path) return not_found(request.path);
  if (is_session && request.method == "DELETE") {
    Reply reply{.body = session_resource(named->id, *request.account)};
    sessions_.erase(named);
    return reply;
  }
  if (!request.is_get()) return not_allowed();
  if (is_session) return Reply{.body = session_resource(named->id, *request.account)};
  if (request.path == service_path) {
    const auto seconds = std::chrono::duration_cast<std::chrono::seconds>(rules.idle_timeout).count();
    return Reply{.body = resource(service_path, "SessionService.v1_0_2",
                                  fmt::format(R"("ServiceEnabled":true,"SessionTimeout":{},{})", seconds,
                                              child(service_path, "Sessions")))};
  }
  std::string members;
  for (const Session& session : sessions_) add_item(members, link(path_of(session.id)));
  return Reply{.body = collection(sessions_path, sessions_.size(), members)};
}

}  // namespace podwave::emulator::redfish
