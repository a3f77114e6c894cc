#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "cli/command_line.hpp"
#include "plans/base/text.hpp"
#include "tests/release/installation.hpp"

namespace podwave::test {
namespace {

using Catch::Contains;

/// Types the line and a tab into a real shell on a terminal, and gives what the line has become.
std::string completed(const std::string& shell, const std::string& setup, const std::string& line) {
  const char* script = R"zsh(
    zmodload zsh/zpty
    zpty shell "$1"
    zpty -w shell "$2; podwave() { echo \"<<\$*>>\"; }; echo RE''ADY"
    zpty -r shell text '*READY*'
    zpty -w shell "$3"$'\t'
    zpty -r shell text '*<<*>>*'
    print -rn -- "${${text##*<<}%%>>*}")zsh";
  return output_of({"env", "TERM=xterm", "timeout", "300", "zsh", "-fc", script, "zsh", shell, setup, line});
}

TEST_CASE("a tab completes commands, flags, their values and a site's files, in bash and in zsh") {
  const Installation prefix;
  write_file(prefix / "site/releases/new.yaml", "");
  const bool is_bash = GENERATE(true, false);
  const std::string shell = is_bash ? "bash --norc -i" : "zsh -fi";
  const std::string setup =
      fmt::format("HISTFILE=; cd {}; {}", (prefix / ".").string(),
                  is_bash ? "source share/bash-completion/completions/podwave"
                          : "fpath+=($PWD/share/zsh/site-functions); autoload compinit; compinit -uD");
  INFO(shell);
  CHECK(completed(shell, setup, "podwave reh") == "rehearse");
  CHECK(completed(shell, setup, "podwave -C lab lab tr") == "-C lab lab truth");
  CHECK(completed(shell, setup, "podwave lab serve --bad") == "lab serve --bad-release");
  CHECK(completed(shell, setup, "podwave rehearse x --faults sto") == "rehearse x --faults storm");
  CHECK(completed(shell, setup, "podwave history verd") == "history verdicts");
  CHECK(completed(shell, setup, "podwave plan site/releases/n") == "plan site/releases/new.yaml");
  CHECK(completed(shell, setup, "podwave -C site plan releases/n") == "-C site plan releases/new.yaml");
}

TEST_CASE("the man page and the reference of commands have every command and flag") {
  const Installation prefix;
  const Finished shown =
      Process{{"env", "MANWIDTH=120", "LC_ALL=C", "man", "--warnings", "-l", prefix / "share/man/man1/podwave.1.gz"}}
          .wait();
  CHECK(shown.err.empty());
  CHECK_THAT(shown.out, Contains("EXIT STATUS") && Contains("podwave plan RELEASE"));
  const std::string reference = read_file(prefix / "share/doc/podwave/docs/commands.md");
  Words missing;
  for (const cli::CommandOutline& command : cli::outline()) {
    if (shown.out.find(command.path) == std::string::npos) missing.push_back("man: " + command.path);
    if (reference.find(split(command.path, ' ').back()) == std::string::npos) missing.push_back(command.path);
    for (const cli::ArgumentOutline& argument : command.arguments) {
      if (argument.flags.empty()) continue;
      const std::string& flag = argument.flags.back();
      if (shown.out.find(flag) == std::string::npos) missing.push_back("man: " + flag);
      if (reference.find(flag) == std::string::npos) missing.push_back(join(Words{command.path, flag}, " "));
    }
  }
  INFO(join(missing));
  CHECK(missing.empty());
}

TEST_CASE("a mistyped command or flag is named, with what was likely meant and where the help is") {
  const Operator site;
  const auto refusal = [&](const Words& arguments) {
    const Finished finished = site.run(arguments);
    CHECK(finished.status == 2);
    return finished.err;
  };
  CHECK_THAT(refusal({"rehearce"}), Contains("no command `podwave rehearce`; did you mean `rehearse`?"));
  CHECK_THAT(refusal({"lab", "servee"}), Contains("did you mean `serve`?") && Contains("`podwave lab --help`"));
  CHECK_THAT(refusal({"lab"}), Contains("needs one of: init, serve, truth"));
  CHECK_THAT(refusal({"status", "--wacth"}),
             Contains("`podwave status` has no flag `--wacth`; did you mean `--watch`?"));
  CHECK_THAT(refusal({"why", "a", "b"}), Contains("`b` is one argument too many"));
  CHECK_THAT(refusal({"plan"}), Contains("RELEASE is required") && Contains("`podwave plan --help`"));
  CHECK_THAT(site.ask({"plan"}, 2).at("error").as_string().c_str(), Contains("RELEASE is required"));
}

TEST_CASE("`help` before a command shows its help") {
  CHECK_THAT(output_of({build_folder() / "podwave", "help", "lab", "init"}), Contains("--pods"));
}

TEST_CASE("the site's folder may be given after the command") {
  const LabOperator lab{"hgx-h100=1"};
  CHECK_THAT(output_of({build_folder() / "podwave", "baseline", "show", "-C", lab / ".", "--json"}), Contains("p001"));
}

}  // namespace
}  // namespace podwave::test
