#pragma once

#include "tests/cli/support/operator.hpp"

namespace podwave::test {

/// Fails the test unless the program succeeds. Gives its output.
std::string output_of(const Words& words);

/// The folder of the program under test.
std::filesystem::path build_folder();

/// What `cmake --install` leaves under a new prefix.
class Installation {
 public:
  Installation();
  [[nodiscard]] std::filesystem::path operator/(const std::filesystem::path& name) const { return prefix_ / name; }

 private:
  ScratchFolder prefix_;
};

}  // namespace podwave::test
