#include "adapters/io/runtime.hpp"

#include <algorithm>
#include <cstdint>
#include <exception>
#include <stdexcept>
#include <tuple>
#include <vector>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>

#include "adapters/io/suspended.hpp"

namespace podwave::io {
namespace {

namespace asio = boost::asio;
using namespace std::chrono_literals;

/// Sleeping tasks, by time and then in the order they came. Asio's timers do not promise the latter.
class Sleepers {
 public:
  [[nodiscard]] bool has_due(Instant now) const { return !heap_.empty() && heap_.front().when <= now; }
  /// `Instant::max()` if there is none.
  [[nodiscard]] Instant next_time() const { return heap_.empty() ? Instant::max() : heap_.front().when; }

  void add(Instant when, Suspended task) {
    heap_.push_back({when, ++sequence_, std::move(task)});
    std::push_heap(heap_.begin(), heap_.end(), Later{});
  }

  Suspended take_next() {
    std::pop_heap(heap_.begin(), heap_.end(), Later{});
    Suspended task = std::move(heap_.back().task);
    heap_.pop_back();
    return task;
  }

  void clear() { heap_.clear(); }

 private:
  struct Entry {
    Instant when;
    std::uint64_t sequence;
    Suspended task;
  };
  struct Later {
    bool operator()(const Entry& left, const Entry& right) const {
      return std::tie(left.when, left.sequence) > std::tie(right.when, right.sequence);
    }
  };

  std::vector<Entry> heap_;
  std::uint64_t sequence_ = 0;
};

/// Asio destroys pending work only in a context's destructor, unless a derived class asks for it earlier.
class Context final : public asio::io_context {
 public:
  Context() : io_context(1) {}
  using io_context::shutdown;
};

class Loop : public Runtime {
 public:
  Task<> sleep_until(Instant when) override {
    return suspend([this, when](Suspended task) { sleepers_.add(std::max(when, now()), std::move(task)); });
  }

  bool run_until(Instant until, const std::function<bool()>& done) override {
    if (context_.stopped()) throw std::logic_error{"the runtime has been shut down"};
    while (!done()) {
      if (!step(until)) return done();
    }
    return true;
  }

  void shutdown() final {
    context_.stop();
    sleepers_.clear();
    context_.shutdown();
  }

  asio::io_context& context() override { return context_; }

 protected:
  /// Resumes one task, or waits a little. False if nothing more can happen before `until`.
  virtual bool step(Instant until) = 0;
  Sleepers& sleepers() { return sleepers_; }

 private:
  Context context_;
  asio::executor_work_guard<asio::io_context::executor_type> never_idle_{context_.get_executor()};
  Sleepers sleepers_;
};

class VirtualRuntime final : public Loop {
 public:
  explicit VirtualRuntime(Instant start) : now_(start) {}
  // The destructors of tasks may still ask for the time.
  ~VirtualRuntime() override { shutdown(); }

  [[nodiscard]] Instant now() const override { return now_; }

 private:
  bool step(Instant until) override {
    if (context().poll_one() > 0) return true;
    const Instant next = sleepers().next_time();
    if (next > until || next == Instant::max()) {
      if (until != Instant::max()) now_ = std::max(now_, until);
      return false;
    }
    now_ = next;
    sleepers().take_next()();
    return true;
  }

  Instant now_;
};

class RealRuntime final : public Loop {
 public:
  explicit RealRuntime(ClockRate rate) : rate_(rate) {}
  ~RealRuntime() override { shutdown(); }

  [[nodiscard]] Instant now() const override { return rate_.now(); }
  [[nodiscard]] int speed() const override { return rate_.speed; }

 private:
  /// Bounds how late we notice a `done` that a signal handler has set.
  static constexpr Duration longest_wait = 100ms;

  bool step(Instant until) override {
    const Instant current = now();
    // Through the queue, so that busy sleepers cannot starve the sockets.
    while (sleepers().has_due(current)) asio::post(context(), sleepers().take_next());
    if (current >= until) {
      // Tasks must get on even if the caller's time is always up when it calls, as at a high speed it can be.
      context().poll_one();
      return false;
    }
    const Instant wake = std::min({until, sleepers().next_time(), current + longest_wait * rate_.speed});
    context().run_one_for(std::max<Duration>((wake - current) / rate_.speed, 1ms));
    return true;
  }

  ClockRate rate_;
};

Task<> run_and_mark(Task<> task, std::shared_ptr<bool> ended) {
  co_await std::move(task);
  *ended = true;
}

void throw_if_failed(const std::exception_ptr& failure) {
  if (failure) std::rethrow_exception(failure);
}

}  // namespace

void Runtime::spawn(Task<> task) {
  asio::io_context& loop = context();
  if (loop.stopped()) return;
  // Alone, co_spawn would start the task inside its caller.
  asio::post(loop,
             [&loop, task = std::move(task)]() mutable { asio::co_spawn(loop, std::move(task), &throw_if_failed); });
}

void Runtime::complete(Task<> task) {
  const auto ended = std::make_shared<bool>(false);
  spawn(run_and_mark(std::move(task), ended));
  if (!run_until(Instant::max(), [&] { return *ended; })) {
    throw std::logic_error{"a task waits for something that can never happen"};
  }
}

std::unique_ptr<Runtime> make_real_runtime(ClockRate rate) {
  return std::make_unique<RealRuntime>(rate);
}

std::unique_ptr<Runtime> make_virtual_runtime(Instant start) {
  return std::make_unique<VirtualRuntime>(start);
}

}  // namespace podwave::io
