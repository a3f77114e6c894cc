#pragma once

#include <deque>
#include <string>
#include <vector>

#include "adapters/access/peers.hpp"

namespace podwave::adapters {

/// Delivers notices to the fleet's recipients while the runtime runs: to each in order, and none waits for another.
/// Destroyed after the runtime's `shutdown`.
class Notices {
 public:
  explicit Notices(Peers& peers);

  void send(const Notice& notice);
  /// A line for each notice that failed since the last call. With `wait`, first gives those under way a few seconds,
  /// and has a line for each that is still not through.
  std::vector<std::string> undelivered(bool wait);

 private:
  struct Outbox {
    const Recipient* recipient;
    /// The first is under way.
    std::deque<Notice> waiting;
  };

  io::Task<> deliver_all(Outbox& outbox);
  void record_failure(const Recipient& recipient, const Notice& notice, std::string_view cause);

  Peers& peers_;
  std::vector<Outbox> outboxes_;
  std::vector<std::string> failures_;
};

}  // namespace podwave::adapters
