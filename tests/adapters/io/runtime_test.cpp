#include "adapters/io/runtime.hpp"

#include <stdexcept>
#include <string>

#include <catch2/catch.hpp>

namespace podwave::io {
namespace {

using namespace std::chrono_literals;

constexpr Instant start{1000h};

bool never() {
  return false;
}

Task<> note_at(Runtime& runtime, Instant when, std::string& notes, char note) {
  co_await runtime.sleep_until(when);
  notes += note;
}

Task<> note_after(Signal& signal, std::string& notes, char note) {
  co_await signal.wait();
  notes += note;
}

Task<> note_now(std::string& notes, char note) {
  notes += note;
  co_return;
}

Task<> notify_and_spawn(Runtime& runtime, Signal& signal, std::string& notes) {
  signal.notify_all();
  runtime.spawn(note_now(notes, 's'));
  notes += '!';
  co_return;
}

Task<> fail_after(Runtime& runtime, Duration delay) {
  co_await runtime.sleep_for(delay);
  throw std::runtime_error{"broken"};
}

/// Does on destruction what the guards of real tasks do.
struct Meddler {
  Runtime& runtime;
  Signal& signal;
  std::string& notes;

  // NOLINTNEXTLINE(bugprone-exception-escape): ending the program would fail the test, as it should.
  ~Meddler() {
    signal.notify_all();
    runtime.spawn(note_now(notes, 's'));
    notes += 'd';
  }
};

Task<> meddle(Runtime& runtime, Signal& signal, std::string& notes, Task<> wait) {
  const Meddler meddler{runtime, signal, notes};
  co_await std::move(wait);
  notes += 'r';
}

std::unique_ptr<Runtime> make_runtime(bool is_virtual) {
  return is_virtual ? make_virtual_runtime(start) : make_real_runtime({});
}

TEST_CASE("virtual sleepers wake by time, then in the order they came") {
  const auto runtime = make_virtual_runtime(start);
  std::string notes;
  runtime->spawn(note_at(*runtime, start + 2h, notes, 'z'));
  for (const char note : std::string{"abcdefgh"}) runtime->spawn(note_at(*runtime, start + 1h, notes, note));
  runtime->spawn(note_at(*runtime, start - 1h, notes, '0'));

  CHECK_FALSE(runtime->run_until(start + 90min, never));
  CHECK(notes == "0abcdefgh");
  CHECK(runtime->now() == start + 90min);

  CHECK(runtime->run_until(Instant::max(), [&] { return notes.ends_with('z'); }));
  CHECK(runtime->now() == start + 2h);
}

TEST_CASE("a virtual runtime with nothing left to run says so and keeps its time") {
  const auto runtime = make_virtual_runtime(start);
  Signal signal;
  runtime->spawn(runtime->sleep_until(Instant::max()));
  CHECK_FALSE(runtime->run_until(Instant::max(), never));
  CHECK_THROWS_AS(runtime->complete(signal.wait()), std::logic_error);
  CHECK(runtime->now() == start);
}

TEST_CASE("waiters and spawned tasks go on in order, after their caller has yielded") {
  const auto runtime = make_runtime(GENERATE(true, false));
  Signal signal;
  std::string notes;
  runtime->spawn(note_after(signal, notes, 'a'));
  runtime->spawn(note_after(signal, notes, 'b'));
  runtime->spawn(notify_and_spawn(*runtime, signal, notes));
  runtime->run_until(Instant::max(), [&] { return notes.size() == 4; });
  CHECK(notes == "!abs");
}

TEST_CASE("an exception from a task reaches whoever runs the loop, and the loop can go on") {
  const auto runtime = make_runtime(GENERATE(true, false));
  runtime->spawn(fail_after(*runtime, 1ms));
  CHECK_THROWS_WITH(runtime->run_until(Instant::max(), never), "broken");
  CHECK_THROWS_WITH(runtime->complete(fail_after(*runtime, 0ms)), "broken");
}

TEST_CASE("shutdown destroys waiting tasks without running them, whatever their destructors do") {
  const auto runtime = make_runtime(GENERATE(true, false));
  Signal signal;
  auto short_lived = std::make_unique<Signal>();
  std::string notes;
  runtime->spawn(meddle(*runtime, signal, notes, runtime->sleep_for(100h)));
  runtime->spawn(meddle(*runtime, signal, notes, signal.wait()));
  runtime->spawn(meddle(*runtime, signal, notes, short_lived->wait()));
  runtime->complete(runtime->sleep_for(1ms));
  short_lived.reset();
  runtime->spawn(note_now(notes, 'n'));

  runtime->shutdown();
  CHECK(notes == "ddd");
  signal.notify_all();
  CHECK_THROWS_AS(runtime->run_until(Instant::max(), never), std::logic_error);
}

TEST_CASE("tasks get on even if the time is up whenever the loop is run") {
  const auto runtime = make_runtime(GENERATE(true, false));
  std::string notes;
  runtime->spawn(note_at(*runtime, start, notes, 'a'));
  for (int call = 0; call < 10; ++call) runtime->run_until(start, never);
  CHECK(notes == "a");
}

TEST_CASE("a real runtime sleeps in site time") {
  // At the speed of the wall clock this would outlast the test's limit.
  const auto runtime = make_real_runtime({.speed = 1'000'000, .epoch = ClockRate{}.now()});
  const Instant before = runtime->now();
  runtime->complete(runtime->sleep_for(10h));
  CHECK(runtime->now() >= before + 10h);

  const Instant until = runtime->now() + 10h;
  CHECK_FALSE(runtime->run_until(until, never));
  CHECK(runtime->now() >= until);
}

}  // namespace
}  // namespace podwave::io
