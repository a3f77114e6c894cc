#pragma once

#include <functional>
#include <memory>

#include "adapters/io/task.hpp"
#include "plans/base/time.hpp"

namespace boost::asio {
class io_context;
}

namespace podwave::io {

/// One thread's event loop and its site time, real or virtual. Whatever its tasks use must outlive them, so an owner
/// calls `shutdown` before it destroys the rest.
class Runtime {
 public:
  virtual ~Runtime() = default;

  [[nodiscard]] virtual Instant now() const = 0;
  /// Seconds of site time in one of real time, where the two are tied.
  [[nodiscard]] virtual int speed() const { return 1; }
  virtual Task<> sleep_until(Instant when) = 0;
  Task<> sleep_for(Duration duration) { return sleep_until(now() + duration); }

  /// Runs tasks until `done` holds or the time is `until`. Returns whether `done` holds.
  /// `done` is asked after every wake-up, so it must be cheap.
  /// An exception that escapes from a spawned task is thrown from here.
  virtual bool run_until(Instant until, const std::function<bool()>& done) = 0;
  /// Tasks start in the order they were spawned, after the caller has next yielded.
  void spawn(Task<> task);
  /// Runs the loop until `task` has ended. Throws std::logic_error if, in virtual time, it never can.
  void complete(Task<> task);
  /// Destroys every unfinished task. Nothing may run afterwards; what is spawned from here on is dropped.
  virtual void shutdown() = 0;

  virtual boost::asio::io_context& context() = 0;
};

/// Time follows the wall clock, at the site's rate.
std::unique_ptr<Runtime> make_real_runtime(ClockRate rate);
/// Time jumps to the next sleeper whenever nothing can run. Equal runs give equal orders of events.
std::unique_ptr<Runtime> make_virtual_runtime(Instant start);

/// Lets tasks wait for another task. It holds no state of its own: a waiter checks its condition in a loop.
class Signal {
 public:
  Signal();
  ~Signal();
  Signal(Signal&&) noexcept;
  Signal& operator=(Signal&&) noexcept;

  Task<> wait();
  /// The waiters go on in the order they came, after the caller has next yielded.
  void notify_all();

 private:
  struct Waiters;
  std::shared_ptr<Waiters> waiters_;
};

}  // namespace podwave::io
