#include "adapters/emulator/agenda.hpp"

#include <catch2/catch.hpp>

#include "adapters/io/runtime.hpp"

namespace podwave::emulator {
namespace {

using namespace std::chrono_literals;

/// A runtime so busy that it wakes nobody, while its clock goes on.
class StalledRuntime final : public io::Runtime {
 public:
  [[nodiscard]] Instant now() const override { return clock; }
  io::Task<> sleep_until(Instant when) override { return idle_->sleep_until(when); }
  bool run_until(Instant /*until*/, const std::function<bool()>& done) override { return done(); }
  void shutdown() override { idle_->shutdown(); }
  boost::asio::io_context& context() override { return idle_->context(); }

  Instant clock;

 private:
  std::unique_ptr<io::Runtime> idle_ = io::make_virtual_runtime({});
};

TEST_CASE("devices keep their durations when the runtime is late") {
  StalledRuntime runtime;
  Agenda agenda(runtime);
  std::vector<Duration> times;
  const auto note = [&] { times.push_back(agenda.now().time_since_epoch()); };
  agenda.after(7min, [&] {
    note();
    agenda.after(1min, note);
  });
  agenda.after(9min, note);
  agenda.after(11min, note);

  runtime.clock += 10min;
  agenda.catch_up();
  note();
  runtime.shutdown();
  CHECK(times == std::vector<Duration>{7min, 8min, 9min, 10min});
}

TEST_CASE("events of one moment happen in the order in which they were made") {
  StalledRuntime runtime;
  Agenda agenda(runtime);
  std::string order;
  agenda.after(1min, [&] {
    order += 'a';
    agenda.after(0s, [&] { order += 'c'; });
    agenda.quietly_at(agenda.now(), [&] { order += 'd'; });
    agenda.at(Instant(), [&] { order += 'e'; });
  });
  agenda.after(1min, [&] { order += 'b'; });
  agenda.after(2min, [&] { order += 'f'; });

  runtime.clock += 2min;
  agenda.catch_up();
  runtime.shutdown();
  CHECK(order == "abcdef");
}

}  // namespace
}  // namespace podwave::emulator
