#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "adapters/adapters.hpp"
#include "adapters/io/shell.hpp"

namespace podwave::io {
struct Route;
}

namespace podwave::adapters {

class Passwords;
class Sessions;

/// The least time from a reply to the next read of the same resource.
constexpr Duration polling_floor = std::chrono::seconds{2};

/// What all actions together must remember about one service of one host.
class Peer {
 public:
  /// Claims the resource and returns nothing, or returns when to ask again.
  std::optional<Instant> claim(std::string_view resource, Instant now);
  void release(std::string_view resource, Instant now);

  void login_accepted() { rejections_ = 0; }
  void login_rejected(std::string message, Instant now);
  /// Why no further login may be tried for now: more of them could lock the account or block this host.
  [[nodiscard]] std::optional<std::string> lockout(Instant now) const;

  /// The peer's one value of this type, made when it is first wanted. It does not outlast the controller.
  template <class Memory>
  Memory& memory() {
    static char key = 0;
    std::shared_ptr<void>& place = place_of(&key);
    if (!place) place = std::make_shared<Memory>();
    return *static_cast<Memory*>(place.get());
  }

  bool refuses_expand = false;
  /// As opposed to sending the password with each request.
  bool uses_sessions = false;
  bool is_uploading = false;
  Instant next_upload;

 private:
  struct Use {
    /// A hash: two resources that share one only wait for each other.
    std::size_t resource;
    /// Empty while the request is in flight.
    std::optional<Instant> free_at;
  };

  std::shared_ptr<void>& place_of(const void* key);

  std::vector<Use> recent_;
  std::vector<std::pair<const void*, std::shared_ptr<void>>> memories_;
  int rejections_ = 0;
  Instant last_rejected_;
  std::string rejection_;
};

/// The fleet's hosts, and the ways and logins to reach them.
class Peers {
 public:
  Peers(const Fleet& fleet, Outside outside);
  ~Peers();
  Peers(const Peers&) = delete;
  Peers& operator=(const Peers&) = delete;

  [[nodiscard]] const Fleet& fleet() const { return fleet_; }
  [[nodiscard]] const Outside& outside() const { return outside_; }

  Peer& web(const Endpoint& endpoint) { return web_[&endpoint]; }
  Peer& shell(const Endpoint& endpoint) { return shells_[&endpoint]; }
  /// The controller's own host.
  Peer& local() { return local_; }

  /// These refuse if a password is needed and cannot be had.
  io::Task<io::Login> web_login(const Endpoint& endpoint);
  /// Empty if it may have to be waited for.
  std::optional<io::Login> web_login_at_hand(const Endpoint& endpoint);
  io::Task<io::SshHost> ssh_host(const Endpoint& endpoint);
  io::Task<io::SshHost> jump_host(const Via& via);
  /// Null unless it is behind a proxy.
  std::shared_ptr<const io::Route> route_to(const Endpoint& endpoint);
  /// A password that came from a command is asked for anew, since it may have been changed.
  void doubt_password(const Endpoint& endpoint);
  /// With the command that mends it, if the fault is that a device's certificate or host key is not trusted.
  [[nodiscard]] io::Fault with_trust_advice(const Endpoint& endpoint, io::Fault fault) const;

  Sessions& sessions() { return *sessions_; }
  /// These two run the loop, for a few seconds at most. A session that nothing uses any more is already being deleted.
  void await_logouts();
  /// Deletes those in use too.
  void end_sessions();

 private:
  const Fleet& fleet_;
  Outside outside_;
  std::unordered_map<const Endpoint*, Peer> web_;
  std::unordered_map<const Endpoint*, Peer> shells_;
  Peer local_;
  std::unique_ptr<Passwords> passwords_;
  std::unique_ptr<Sessions> sessions_;
  std::unordered_map<std::string, std::shared_ptr<const io::Route>> routes_;
};

/// As the transports take it: in bytes per second.
std::optional<double> pace_of(std::optional<Bandwidth> rate);

/// These refuse if the fleet file gives the device no such address.
const Endpoint& bmc_of(const Device& device);
const Endpoint& os_of(const Device& device);

}  // namespace podwave::adapters
