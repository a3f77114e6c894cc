#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "plans/base/error.hpp"

namespace podwave::emulator::shell {

struct Piece {
  /// Literal text, or a parameter's name.
  std::string text;
  bool is_parameter = false;
  bool is_quoted = false;
};
using Word = std::vector<Piece>;

struct Assignment {
  std::string name;
  Word value;
};

struct Redirection {
  enum class Kind { read, write, append, duplicate };

  Kind kind{};
  std::size_t descriptor = 0;
  Word target;
};

struct Command {
  enum class Kind {
    simple,
    sequence,
    /// `&&` and `||`, of two children.
    both,
    either,
    negation,
    background,
    /// Children are tests and bodies in turn, then perhaps the body of `else`.
    condition,
    /// `while`: a test and a body.
    loop,
    /// `|`, of two children.
    pipe,
    /// `case`: its word, and a child for each branch.
    choice,
    /// Its words are patterns, and its one child is their body.
    branch,
  };

  Kind kind{};
  std::vector<Assignment> assignments;
  std::vector<Word> words;
  std::vector<Redirection> redirections;
  std::vector<Command> children;
};

/// Reads the subset of the POSIX shell that docs/emulator.md lists. Anything else is an error, with its cause.
Result<Command, std::string> parse(std::string_view script);

}  // namespace podwave::emulator::shell
