#include "cli/app/image_guard.hpp"

#include <catch2/catch.hpp>

#include "adapters/io/seal.hpp"
#include "plans/base/digest.hpp"
#include "plans/base/files.hpp"

namespace podwave::test {
namespace {

struct Recorder : Executor, Clock {
  [[nodiscard]] Instant now() const override { return {}; }
  void start(Action action) override { started.push_back(action.id.attempt); }
  void proceed(ActionId /*action*/) override {}
  void cancel(ActionId /*action*/) override {}
  void read_workload() override {}
  void inquire(Inquiry /*inquiry*/) override {}
  void notify(const Notice& /*notice*/) override {}
  std::vector<Report> wait(Instant until) override {
    waited_until = until;
    std::this_thread::sleep_for(std::chrono::milliseconds{1});
    return {};
  }

  std::vector<int> started;
  Instant waited_until;
};

TEST_CASE("only the steps that need an image wait while it is hashed") {
  const ScratchFolder folder;
  Target target;
  target.image.emplace().file = folder / "sha256" / sha256("one") / "fw.bin";
  write_file(target.image->file, GENERATE("one", "damaged"));
  Recorder recorder;
  cli::ImageGuard guard{recorder, recorder, 1};

  guard.start({.id = {.attempt = 1}, .target = &target});
  guard.start({.id = {.attempt = 2}, .target = &target});
  guard.start({.id = {.attempt = 3}});
  // On a busy machine the hashing may have ended before the second.
  const bool was_second_held = recorder.started == std::vector{3};
  CHECK((was_second_held || recorder.started == std::vector{2, 3}));
  guard.cancel({.attempt = 2});
  recorder.started.clear();

  do {
    guard.wait(Instant::max());
  } while (recorder.waited_until != Instant::max());
  CHECK(recorder.started == std::vector{1});
  CHECK_FALSE(io::needs_hashing(target.image->file));
  guard.start({.id = {.attempt = 4}, .target = &target});
  CHECK(recorder.started == std::vector{1, 4});
}

}  // namespace
}  // namespace podwave::test
