#pragma once

#include <string>
#include <vector>

// The commands and their arguments as plain data, for the man page and the shells' completion.
namespace podwave::cli {

struct ArgumentOutline {
  /// Such as "-o" and "--out". None for a positional argument.
  std::vector<std::string> flags;
  /// What the help calls its value. Empty for a flag that takes none.
  std::string value;
  /// The values that it takes, if they are few.
  std::vector<std::string> choices;
  std::string help;
  bool is_required = false;
  bool may_repeat = false;
};

struct CommandOutline {
  /// From the program's name on, such as "podwave lab init".
  std::string path;
  std::string help;
  std::vector<ArgumentOutline> arguments;
  /// The names of the commands below it.
  std::vector<std::string> commands;
};

/// The program first, and each command after its family.
using Outline = std::vector<CommandOutline>;

}  // namespace podwave::cli
