#include "tests/cli/support/launching.hpp"

#include <cstdlib>

#include <catch2/catch.hpp>
#include <fcntl.h>
#include <unistd.h>

#include "tests/support/skipping.hpp"

namespace podwave::test {

std::unique_ptr<Process> start_under(Words launcher, const Operator& site, const Words& arguments) {
  launcher.insert(launcher.end(), {podwave_program(), "-C", site / "."});
  launcher.insert(launcher.end(), arguments.begin(), arguments.end());
  return std::make_unique<Process>(launcher);
}

std::optional<Words> with_own_mounts(const std::string& script, const std::string& argument) {
  if (Process{{"unshare", "-rm", "mount", "-t", "tmpfs", "trial", "/tmp"}}.wait().status != 0) {
    skip("this user cannot make a mount namespace");
    return std::nullopt;
  }
  return Words{"unshare", "-rm", "sh", "-ec", script + "\nexec \"$@\"", argument};
}

void SettableClock::shift_to(std::chrono::seconds shift) const {
  write_file(folder_ / "shift", std::to_string(shift.count()));
}

Words SettableClock::launcher() const {
  return {"env", "LD_PRELOAD=" + (podwave_program().parent_path() / "tests/libset_clock.so").string(),
          "CLOCK_SHIFT=" + (folder_ / "shift").string()};
}

Keyboard::Keyboard() : keys_(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC)) {
  REQUIRE((grantpt(keys_.get()) == 0 && unlockpt(keys_.get()) == 0));
}

std::filesystem::path Keyboard::terminal() const {
  return ptsname(keys_.get());
}

void Keyboard::type(std::string_view text) const {
  REQUIRE(write(keys_.get(), text.data(), text.size()) == std::ssize(text));
}

}  // namespace podwave::test
