#pragma once

#include <memory>
#include <utility>

#include <boost/asio/use_awaitable.hpp>

#include "adapters/io/task.hpp"

namespace podwave::io {

/// A task that waits. Calling this resumes it; dropping this leaves the task to its loop to be destroyed.
/// It stands in for Asio's `any_completion_handler`, whose move assignment is broken in Boost 1.81.
class Suspended {
 public:
  using Handler = boost::asio::async_result<boost::asio::use_awaitable_t<>, void()>::handler_type;

  explicit Suspended(Handler handler) : handler_(std::make_unique<Handler>(std::move(handler))) {}

  void operator()() { (*std::exchange(handler_, nullptr))(); }
  [[nodiscard]] boost::asio::any_io_executor loop() const { return handler_->get_executor(); }

 private:
  std::unique_ptr<Handler> handler_;
};

/// Suspends the awaiting task and hands it to `keep`.
template <class Keep>
Task<> suspend(Keep keep) {
  return boost::asio::async_initiate<const boost::asio::use_awaitable_t<>&, void()>(
      [keep = std::move(keep)](Suspended::Handler handler) { keep(Suspended{std::move(handler)}); },
      boost::asio::use_awaitable);
}

}  // namespace podwave::io
