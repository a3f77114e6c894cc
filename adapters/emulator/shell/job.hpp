#pragma once

#include <coroutine>
#include <utility>

namespace podwave::emulator::shell {

/// A coroutine that ends with an exit status. It runs on the agenda and not on the runtime, and destroying it ends it
/// on the spot, which is how a signal or a power cut ends a program.
class [[nodiscard]] Job {
 public:
  struct promise_type {
    struct ReturnToCaller : std::suspend_always {
      std::coroutine_handle<> await_suspend(std::coroutine_handle<promise_type> ended) const noexcept {
        return ended.promise().caller;
      }
    };

    Job get_return_object() { return Job(std::coroutine_handle<promise_type>::from_promise(*this)); }
    std::suspend_always initial_suspend() const noexcept { return {}; }
    ReturnToCaller final_suspend() const noexcept { return {}; }
    void return_value(int value) { status = value; }
    [[noreturn]] void unhandled_exception() const { throw; }

    int status = 0;
    std::coroutine_handle<> caller = std::noop_coroutine();
  };

  Job(Job&& other) noexcept : handle_(std::exchange(other.handle_, {})), status_(other.status_) {}
  ~Job() {
    if (handle_) handle_.destroy();
  }

  /// Null for a job from `ended_with`.
  [[nodiscard]] std::coroutine_handle<> handle() const { return handle_; }

  [[nodiscard]] bool await_ready() const { return !handle_ || handle_.done(); }
  std::coroutine_handle<> await_suspend(std::coroutine_handle<> caller) {
    handle_.promise().caller = caller;
    return handle_;
  }
  int await_resume() const { return handle_ ? handle_.promise().status : status_; }

 private:
  friend Job ended_with(int status);

  explicit Job(int status) : status_(status) {}
  explicit Job(std::coroutine_handle<promise_type> handle) : handle_(handle) {}

  std::coroutine_handle<promise_type> handle_;
  int status_ = 0;
};

/// A job for a program that has already done its work.
inline Job ended_with(int status) {
  return Job(status);
}

}  // namespace podwave::emulator::shell
