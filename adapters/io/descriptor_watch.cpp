#include "adapters/io/descriptor_watch.hpp"

#include <array>
#include <map>

#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/steady_timer.hpp>

namespace podwave::io {

namespace asio = boost::asio;

struct DescriptorWatch::State : std::enable_shared_from_this<State> {
  using Stream = asio::posix::stream_descriptor;

  struct Source {
    Source(asio::io_context& loop, int descriptor) : stream(loop, descriptor) {}
    ~Source() { stream.release(); }

    Stream stream;
    /// For writing, and for reading.
    std::array<bool, 2> awaited{};
  };

  explicit State(asio::io_context& context) : loop(context), timer(context) {}

  void await_descriptor(int descriptor, Stream::wait_type readiness) {
    Source& source = sources.try_emplace(descriptor, loop, descriptor).first->second;
    bool& awaited = source.awaited.at(readiness == Stream::wait_read ? 1 : 0);
    if (std::exchange(awaited, true)) return;
    source.stream.async_wait(readiness, [weak = weak_from_this(), &awaited](boost::system::error_code) {
      if (const auto self = weak.lock()) {
        awaited = false;
        self->changed.notify_all();
      }
    });
  }

  void await_time(Deadline deadline) {
    // An earlier alarm is left to ring, which is cheaper than setting the timer for each wait.
    if (alarm <= deadline) return;
    alarm = deadline;
    timer.expires_at(deadline);
    timer.async_wait([weak = weak_from_this()](boost::system::error_code cancelled) {
      if (const auto self = weak.lock(); self && !cancelled) {
        self->alarm = Deadline::max();
        self->changed.notify_all();
      }
    });
  }

  asio::io_context& loop;
  std::map<int, Source> sources;
  asio::steady_timer timer;
  Deadline alarm = Deadline::max();
  Signal changed;
  bool woken = false;
};

DescriptorWatch::DescriptorWatch(Runtime& runtime) : state_(std::make_shared<State>(runtime.context())) {}
DescriptorWatch::~DescriptorWatch() = default;

void DescriptorWatch::wake_when_readable(int descriptor) {
  state_->await_descriptor(descriptor, State::Stream::wait_read);
}

void DescriptorWatch::wake_when_writable(int descriptor) {
  state_->await_descriptor(descriptor, State::Stream::wait_write);
}

void DescriptorWatch::wake() {
  state_->woken = true;
  state_->changed.notify_all();
}

Task<bool> DescriptorWatch::wait(Deadline deadline) {
  const Deadline now = RealClock::now();
  if (now >= deadline) co_return false;
  // A task that has been woken already still yields, so that it cannot starve the others.
  state_->await_time(state_->woken ? now : deadline);
  co_await state_->changed.wait();
  state_->woken = false;
  co_return true;
}

Task<> DescriptorWatch::yield() {
  wake();
  co_await wait();
}

}  // namespace podwave::io
