#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "adapters/emulator/shell/arguments.hpp"
#include "adapters/emulator/shell/files.hpp"
#include "adapters/emulator/shell/job.hpp"
#include "plans/base/time.hpp"

namespace podwave::emulator::shell {

class Machine;

/// What a process has open and hands to its children.
struct Descriptors {
  /// Input, output and errors. Null is /dev/null.
  std::array<std::shared_ptr<File>, 3> streams;
  std::vector<std::shared_ptr<void>> locks;
};

using Variables = std::map<std::string, std::string, std::less<>>;

/// One start of a program.
struct Call {
  Machine* machine = nullptr;
  bool is_root = false;
  /// Shells within shells.
  int depth = 0;
  Variables environment;
  Descriptors descriptors;
  std::string program;
  /// Those not taken yet.
  Arguments arguments;

  void print(std::string_view text) const;
  /// Writes a line to the error stream, and returns `status`.
  [[nodiscard]] int fail(int status, std::string_view line) const;
  /// The same, for an argument that is wrong or that the emulator does not know.
  [[nodiscard]] int reject(int status, std::string_view argument) const;

  /// The next argument, or nothing at the end.
  std::string take();
  /// The next argument if it is an option. Swallows a `--`.
  std::optional<std::string> take_option();
  /// Removes an option wherever it stands, and tells whether it was there. `spellings` are separated by spaces.
  bool take_flag(std::string_view spellings);
  /// The same for an option with a value: `-r 2`, `-r2` or `--run=2`.
  std::optional<std::string> take_value(std::string_view spellings);
  /// The first argument left that looks like an option.
  [[nodiscard]] std::optional<std::string> stray_option() const;
};

/// Seconds, perhaps with a fraction, or a number with `s`, `m` or `h`.
std::optional<Duration> to_duration(std::string_view text);

/// Runs `call.program`, or ends with 127. The program may use the call up.
Job run_program(Call& call);
/// One of the programs that only touch files and text, or null.
using FileProgram = int (*)(Call&);
FileProgram file_program(std::string_view name);
/// `sh -c`. The call's arguments are `$0`, `$1` and so on.
Job run_script(Call call, std::string script);

}  // namespace podwave::emulator::shell
