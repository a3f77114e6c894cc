#include <list>
#include <vector>

#include <boost/asio/execution_context.hpp>
#include <boost/asio/post.hpp>

#include "adapters/io/runtime.hpp"
#include "adapters/io/suspended.hpp"

namespace podwave::io {

namespace asio = boost::asio;

struct Signal::Waiters {
  using List = std::list<std::shared_ptr<Waiters>>;

  /// A loop's signals that have waiters, so that its shutdown reaches those tasks too.
  class Registry final : public asio::execution_context::service {
   public:
    using key_type = Registry;
    static inline asio::execution_context::id id;
    using service::service;

    List signals;

   private:
    void shutdown() override {
      for (const auto& waiters : std::exchange(signals, {})) waiters->tasks.clear();
    }
  };

  std::vector<Suspended> tasks;
  /// Valid while there are tasks.
  Registry* registry = nullptr;
  List::iterator entry;
};

Signal::Signal() = default;
Signal::~Signal() = default;
Signal::Signal(Signal&&) noexcept = default;
Signal& Signal::operator=(Signal&&) noexcept = default;

Task<> Signal::wait() {
  if (!waiters_) waiters_ = std::make_shared<Waiters>();
  return suspend([waiters = waiters_](Suspended task) {
    if (waiters->tasks.empty()) {
      waiters->registry = &asio::use_service<Waiters::Registry>(asio::query(task.loop(), asio::execution::context));
      waiters->entry = waiters->registry->signals.insert(waiters->registry->signals.end(), waiters);
    }
    waiters->tasks.push_back(std::move(task));
  });
}

void Signal::notify_all() {
  if (!waiters_ || waiters_->tasks.empty()) return;
  waiters_->registry->signals.erase(waiters_->entry);
  const auto loop = waiters_->tasks.front().loop();
  for (Suspended& task : waiters_->tasks) asio::post(loop, std::move(task));
  waiters_->tasks.clear();
}

}  // namespace podwave::io
