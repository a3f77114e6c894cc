#pragma once

#include <memory>
#include <memory_resource>
#include <span>
#include <string>
#include <string_view>

#include "plans/base/error.hpp"

namespace podwave::emulator::shell {

struct Piece {
  /// Literal text, or a parameter's name.
  std::string_view text;
  bool is_parameter = false;
  bool is_quoted = false;
};
using Word = std::span<const Piece>;

struct Assignment {
  std::string_view name;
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
  std::span<const Assignment> assignments;
  std::span<const Word> words;
  std::span<const Redirection> redirections;
  std::span<const Command> children;
};

/// Its commands point into its text and its arena.
struct Script {
  std::string text;
  std::pmr::monotonic_buffer_resource arena;
  Command commands;
};

/// Reads the subset of the POSIX shell that docs/emulator.md lists. Anything else is an error, with its cause.
Result<std::shared_ptr<const Script>, std::string> parse(std::string text);

}  // namespace podwave::emulator::shell
