#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/exit_code.hpp"
#include "cli/render/console.hpp"
#include "cli/usage/outline.hpp"
#include "plans/base/enum_names.hpp"
#include "plans/base/time.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming): the library's name.
class App;
class Option;
}  // namespace CLI

namespace podwave {
struct Selector;
}

// What commands declare their arguments with. Only command.cpp includes CLI11, which is slow to compile.
namespace podwave::cli {

struct Justification;

class Argument {
 public:
  explicit Argument(CLI::Option* option) : option_(option) {}

  Argument required();
  /// What the help calls its value: "FILE".
  Argument named(const char* value);
  /// These name a flag that is declared already.
  Argument excludes(const char* flag);
  Argument needs(const char* flag);

 private:
  CLI::Option* option_;
};

/// What parsing a command line settles.
struct Choice {
  bool json = false;
  std::function<ExitCode(const Console&)> run;
};

/// The program, a family of commands, or one command. A name without dashes is a positional argument.
class Command {
 public:
  Command(CLI::App& app, Choice& choice) : app_(&app), choice_(&choice) {}

  /// Adds a command below this one. Returns it with the options that it will be run with.
  template <class Options>
  std::pair<Command, Options&> add(const char* name, const char* help,
                                   ExitCode (*run)(const Options&, const Console&)) {
    const auto options = std::make_shared<Options>();
    return {add_runnable(name, help, [run, options](const Console& console) { return run(*options, console); }),
            *options};
  }
  Command family(const char* name, const char* help);
  /// Lists it under this heading in the help.
  void group(const char* heading);

  Argument text(const char* name, std::string& value, const char* help);
  /// A flag that may be repeated, or the rest of the positional arguments.
  Argument texts(const char* name, std::vector<std::string>& values, const char* help);
  Argument flag(const char* name, bool& value, const char* help);
  Argument number(const char* name, int& value, int least, int most, const char* help);
  /// `read` says whether the text is of the form that `example` shows.
  Argument parsed(const char* name, const char* example, std::function<bool(const std::string&)> read,
                  const char* help);
  template <NamedEnum E, class Value>
  Argument choice(const char* name, Value& value, const std::string& help) {
    const auto names = enum_names(E{});
    const auto choose = [&value](const std::string& word) {
      const E chosen = *parse_enum<E>(word);
      value = chosen;
    };
    return one_of(name, {names.begin(), names.end()}, choose, help);
  }

  // What many commands have.
  void selector(Selector& selector);
  void policy(std::string& file);
  void database(std::string& file);
  Argument duration(const char* name, std::optional<Duration>& value, const char* help);
  void rollout(std::string& name, const char* help);
  void seed(std::optional<std::uint64_t>& seed, const char* help);
  void yes(bool& yes);
  void justification(Justification& why);

 private:
  Command add_runnable(const char* name, const char* help, std::function<ExitCode(const Console&)> run);
  Argument one_of(const char* name, const std::vector<std::string>& words,
                  const std::function<void(const std::string&)>& take, const std::string& help);

  CLI::App* app_;
  Choice* choice_;
};

struct Program {
  const char* description;
  const char* footer;
  std::function<void(Command&)> declare;
};

/// Returns an exit code if it has printed the help, the version or a mistake, and there is nothing to run.
std::optional<ExitCode> parse(const Program& program, int argc, const char* const* argv, Choice& choice);
Outline outline_of(const Program& program);

}  // namespace podwave::cli
