#include "tests/cli/support/launching.hpp"

#include <cstdlib>

#include "tests/support/skipping.hpp"

namespace podwave::test {
namespace {

std::filesystem::path program() {
  const char* named = std::getenv("PODWAVE");
  return std::filesystem::absolute(named != nullptr ? named : "build/podwave");
}

}  // namespace

std::unique_ptr<Process> start_under(Words launcher, const Operator& site, const Words& arguments) {
  launcher.insert(launcher.end(), {program(), "-C", site / "."});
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
  return {"env", "LD_PRELOAD=" + (program().parent_path() / "tests/libset_clock.so").string(),
          "CLOCK_SHIFT=" + (folder_ / "shift").string()};
}

}  // namespace podwave::test
