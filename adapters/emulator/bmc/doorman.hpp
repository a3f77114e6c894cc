#pragma once

#include "adapters/emulator/devices/web/sessions.hpp"

namespace podwave::emulator::bmc {

class Service;

/// Decides who is let in, with the sessions and all that can go wrong with a login.
class Doorman {
 public:
  explicit Doorman(const Service& service);

  /// Empty if the request may go on to the service's resources.
  std::optional<Reply> answer(Request request);
  void end_sessions() { sessions_.end_all(); }

 private:
  std::optional<Reply> admit(Request& request);
  [[nodiscard]] redfish::SessionRules rules() const;

  const Service& service_;
  Instant opened_;
  redfish::Sessions sessions_;
  int requests_ = 0;
  int failed_logins_ = 0;
  Instant locked_until_;
};

}  // namespace podwave::emulator::bmc
