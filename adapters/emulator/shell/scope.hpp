#pragma once

#include "adapters/emulator/shell/machine.hpp"
#include "adapters/emulator/shell/syntax.hpp"

namespace podwave::emulator::shell {

/// The parameters of one shell, and what they make of its words.
struct Scope {
  /// `$0`, `$1` and so on.
  std::shared_ptr<const Arguments> arguments;
  Variables environment;
  /// A shell has few.
  std::vector<std::pair<std::string, std::string>> locals;
  int pid = 0;
  int status = 0;
  /// Those that it started in the background.
  std::vector<Machine::Child> children;

  void set_local(std::string_view name, std::string_view value);
  /// As one text, whatever blanks it holds.
  [[nodiscard]] std::string expand_whole(Word word) const;
  /// Into fields. A pattern is matched against the software's kernel paths.
  [[nodiscard]] Arguments expand(std::span<const Word> words, const Software& software) const;
};

}  // namespace podwave::emulator::shell
