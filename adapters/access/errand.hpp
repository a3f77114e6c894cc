#pragma once

#include <exception>
#include <string>
#include <string_view>

#include "adapters/access/failed.hpp"
#include "adapters/access/peers.hpp"
#include "adapters/io/runtime.hpp"

namespace podwave::adapters {

/// Unwinds a cancelled errand.
class Cancelled : public std::exception {};

/// One coroutine's dealings with the outside. Every wait and request passes through it, so none follows a `cancel`.
class Errand {
 public:
  /// `patience` is how long a read goes on trying a silent host.
  Errand(Peers& peers, Duration patience) : peers_(peers), patience_(patience) {}

  [[nodiscard]] Peers& peers() const { return peers_; }
  [[nodiscard]] Instant now() const { return peers_.outside().runtime.now(); }
  io::Task<> sleep_until(Instant when);
  io::Task<> sleep_for(Duration duration) { return sleep_until(now() + duration); }

  /// These two bracket a request. Requests for the same `resource` keep to the polling floor; an empty one is no poll.
  io::Task<> begin_request(Peer& peer, std::string_view resource);
  void end_request(Peer& peer, std::string_view resource);
  /// Begins the request and returns nothing, or returns when to ask again.
  std::optional<Instant> try_to_begin_request(Peer& peer, std::string_view resource);
  [[nodiscard]] bool is_in_request() const { return in_request_; }

  /// These refuse where trying again cannot help.
  Silence explain(Peer& peer, const io::Fault& fault);
  Silence login_rejected(Peer& peer, const std::string& message);
  /// For so long, a rejected login only means that the host is still starting.
  void expect_restart(Duration duration) { restarting_until_ = now() + duration; }

  [[nodiscard]] Duration patience() const { return patience_; }
  void set_patience(Duration patience) { patience_ = patience; }
  /// Ends the errand for want of an answer. The outcome is unknown if an effect may have been sent.
  [[noreturn]] void give_up(const std::string& message) const;

  [[nodiscard]] bool is_cancelled() const { return cancelled_; }

 protected:
  void stop_if_cancelled() const;

  bool cancelled_ = false;
  bool may_have_acted_ = false;

 private:
  Peers& peers_;
  Duration patience_;
  Instant restarting_until_;
  bool in_request_ = false;
};

/// While it lasts, an errand's reads end at a host that is down.
class Impatience {
 public:
  explicit Impatience(Errand& errand) : errand_(errand), usual_(errand.patience()) { errand.set_patience(Duration{}); }
  ~Impatience() { errand_.set_patience(usual_); }
  Impatience(const Impatience&) = delete;
  Impatience& operator=(const Impatience&) = delete;

 private:
  Errand& errand_;
  Duration usual_;
};

/// Spaces the tries of one read, and ends them when the errand's patience is spent.
class Retries {
 public:
  explicit Retries(Errand& errand) : errand_(errand), first_began_(errand.now()), last_began_(first_began_) {}

  io::Task<> after(const Silence& silence);

 private:
  Errand& errand_;
  Instant first_began_;
  Instant last_began_;
  int tries_ = 0;
};

}  // namespace podwave::adapters
