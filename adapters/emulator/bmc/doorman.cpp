#include "adapters/emulator/bmc/doorman.hpp"

#include "adapters/emulator/bmc/durations.hpp"
#include "adapters/emulator/bmc/service.hpp"
#include "adapters/emulator/devices/web/redfish.hpp"

namespace podwave::emulator::bmc {
namespace {

constexpr int failed_logins_borne = 5;
/// Of the requests, with the quirks that turn good ones away.
constexpr int one_in = 13;

Reply cut_short(Reply reply) {
  reply.headers = {{"transfer-encoding", "chunked"}, {"content-length", std::to_string(reply.body.size())}};
  reply.body.resize(reply.body.size() / 2);
  return reply;
}

}  // namespace

Doorman::Doorman(const Service& service) : service_(service), opened_(service.tray().now()) {}

redfish::SessionRules Doorman::rules() const {
  redfish::SessionRules rules = service_.manner().sessions;
  if (service_.has(Quirk::one_session)) rules.most = 1;
  if (service_.has(Quirk::sessions_taken) && service_.tray().now() < opened_ + takes::sessions_taken) rules.most = 0;
  return rules;
}

std::optional<Reply> Doorman::answer(Request request) {
  const Instant now = service_.tray().now();
  if (now < locked_until_) return redfish::error(403, "AccessDenied", "This address is blocked after failed logins.");
  if (request.is_get() && (request.path == "/redfish" || request.path == "/redfish/v1")) return {};

  const bool is_login = redfish::Sessions::is_login(request);
  const bool has_token = !request.header("x-auth-token").empty();
  if (is_login && (request.has_password || has_token) && service_.has(Quirk::shuns_credentials_at_login)) {
    return redfish::error(400, "HeaderInvalid", "A login carries no credentials in its headers.");
  }
  const bool is_unlucky = ++requests_ % one_in == 0;
  if (is_unlucky && service_.has(Quirk::stray_401)) return redfish::unauthorised();
  if (is_unlucky && has_token && service_.has(Quirk::drops_sessions)) {
    end_sessions();
    return cut_short(redfish::unauthorised());
  }

  std::optional<Reply> reply = admit(request);
  if (is_login || request.has_password) {
    failed_logins_ = reply && reply->status == 401 ? failed_logins_ + 1 : 0;
    if (failed_logins_ > failed_logins_borne && service_.has(Quirk::locks_out)) locked_until_ = now + takes::lockout;
  }
  return reply;
}

std::optional<Reply> Doorman::admit(Request& request) {
  const Instant now = service_.tray().now();
  request.is_logged_in = request.is_logged_in || sessions_.admits(request, rules(), now);
  if (auto reply = sessions_.answer(request, rules(), now)) return reply;
  if (!request.is_logged_in) return redfish::unauthorised();
  if (!service_.has(Quirk::password_expired)) return {};
  return redfish::error(403, "PasswordChangeRequired", "The password must be changed before access is granted.");
}

}  // namespace podwave::emulator::bmc
