#pragma once

#include "adapters/emulator/devices/web/web.hpp"

namespace podwave::emulator::redfish {

constexpr std::string_view sessions_path = "/redfish/v1/SessionService/Sessions";

struct SessionRules {
  std::size_t most = 64;
  Duration idle_timeout = std::chrono::seconds{1800};
  /// The message id with which a login beyond `most` is refused.
  std::string_view full = "SessionLimitExceeded";
};

/// A service's logins by token, and its SessionService.
class Sessions {
 public:
  /// The request has the token of a live session, which it keeps alive.
  bool admits(const Request& request, const SessionRules& rules, Instant now);
  /// Empty if the request is not for the SessionService.
  std::optional<Reply> answer(const Request& request, const SessionRules& rules, Instant now);
  void end_all() { sessions_.clear(); }

  [[nodiscard]] static bool is_login(const Request& request);

 private:
  struct Session {
    std::string id;
    std::string token;
    Instant used;
  };

  void expire(Duration idle_timeout, Instant now);
  Reply log_in(const Request& request, const SessionRules& rules, Instant now);

  std::vector<Session> sessions_;
  std::uint64_t logins_ = 0;
};

}  // namespace podwave::emulator::redfish
