#pragma once

#include <map>
#include <memory>
#include <string>

#include "adapters/access/peers.hpp"
#include "adapters/io/slots.hpp"

namespace podwave::adapters {

/// The one Redfish session of a BMC, which all that talk to it share.
struct Session {
  const Endpoint* endpoint = nullptr;
  /// Where to log in. Empty until the root has been read.
  std::string login_path;
  bool root_needs_login = false;
  /// False once the BMC has turned out to have no sessions.
  bool is_offered = true;

  /// Both are empty while it is closed.
  Secret token;
  std::string path;
  /// For logging in or out.
  io::Slots turn{1};
  std::weak_ptr<Session> users;
};

/// BMCs have few sessions, and keep a forgotten one for up to half an hour.
class Sessions {
 public:
  explicit Sessions(Peers& peers) : peers_(peers) {}

  /// The session is deleted when the last of these goes.
  std::shared_ptr<Session> use(const Endpoint& endpoint);
  /// For one who has the session's turn.
  io::Task<> log_out(Session& session);

  /// As `Peers::await_logouts` and `Peers::end_sessions`.
  void await_logouts();
  void end_all();

 private:
  void begin_closing(Session& session);
  io::Task<> close(Session& session);

  Peers& peers_;
  std::map<const Endpoint*, Session> sessions_;
  int closing_ = 0;
  bool is_ending_ = false;
};

}  // namespace podwave::adapters
