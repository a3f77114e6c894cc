#pragma once

#include <memory>
#include <span>

#include "orchestrator/engine/inquirer.hpp"
#include "orchestrator/engine/ledger.hpp"
#include "orchestrator/engine/outlook.hpp"
#include "orchestrator/engine/rollout.hpp"

namespace podwave {

/// The gates that judge an update as a whole: performance, interruptions, busy GPU-hours and the site's own.
class Sentinel {
 public:
  struct Site {
    const Fleet& fleet;
    const Ledger& ledger;
    Outlook& outlook;
    Inquirer& inquirer;
    Decision& out;
  };

  Sentinel(Site site, Rollout& rollout, const std::vector<WeighedInterruption>& weighed);
  ~Sentinel();

  void take(const Finding& finding);
  Answer take(std::span<const Interruption> reported);
  /// Weighs what is new, asks what is due, and pauses or halts the rollout for a gate that fails. It is called several
  /// times in every step of the engine, so it costs next to nothing unless something has changed.
  void advance();
  /// For a wave that is done and has baked for its time: what it must still wait for. It may ask, and may pause.
  std::optional<Hold> close_wave();
  /// The same, but changing nothing.
  [[nodiscard]] std::optional<Hold> hold() const;
  /// Later than now, or empty.
  [[nodiscard]] std::optional<Instant> wake() const;

 private:
  class Gates;
  std::unique_ptr<Gates> gates_;
};

}  // namespace podwave
