#pragma once

#include "orchestrator/engine/engine.hpp"
#include "orchestrator/executor.hpp"
#include "orchestrator/store.hpp"

namespace podwave {

/// The loop around the engine: gather, decide, commit, and only then act. A restart is the same loop.
class Controller {
 public:
  Controller(const Fleet& fleet, Store& store, Executor& executor, const Clock& clock);

  /// One round, which waits for news no later than `latest`. Returns false once nothing more will happen unasked.
  bool turn(Instant latest = Instant::max());

  /// As of the last turn, nothing but a person can move anything on.
  [[nodiscard]] bool is_idle() const { return engine_.is_idle(); }

  /// Answers the open requests and commits, but acts on nothing. To the next controller that is like a crash.
  static void answer_requests(const Fleet& fleet, Store& store, Instant now);

 private:
  Store& store_;
  Executor& executor_;
  const Clock& clock_;
  Engine engine_;
  std::vector<Input> inputs_;
};

}  // namespace podwave
