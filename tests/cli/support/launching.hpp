#pragma once

#include "tests/cli/support/operator.hpp"

namespace podwave::test {

/// As `Operator::start`, through a program such as `env` or `prlimit` that then becomes podwave.
std::unique_ptr<Process> start_under(Words launcher, const Operator& site, const Words& arguments);

/// A launcher that runs `script` first, in a mount namespace of its own and with `argument` as $0.
/// It skips the test and gives nothing where such a namespace cannot be made.
std::optional<Words> with_own_mounts(const std::string& script, const std::string& argument);

/// A time of day that only the programs under `launcher` see.
class SettableClock {
 public:
  void shift_to(std::chrono::seconds shift) const;
  [[nodiscard]] Words launcher() const;

 private:
  ScratchFolder folder_;
};

/// Types into a program whose input is `terminal`.
class Keyboard {
 public:
  Keyboard();
  [[nodiscard]] std::filesystem::path terminal() const;
  void type(std::string_view text) const;

 private:
  Descriptor keys_;
};

}  // namespace podwave::test
