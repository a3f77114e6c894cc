// What the first release wrote and offered must hold in every later one. See format-1/README.md.
#include <catch2/catch.hpp>

#include "cli/command_line.hpp"
#include "plans/base/text.hpp"
#include "tests/cli/support/released_site.hpp"

namespace podwave::test {
namespace {

std::string run_sqlite(const std::filesystem::path& database, const std::string& command) {
  const Finished finished = Process{{"sqlite3", "-bail", database, command}}.wait();
  INFO(finished.err);
  REQUIRE(finished.status == 0);
  return finished.out;
}

struct ReleasedSqliteSite : ReleasedSite {
  ReleasedSqliteSite() { run_sqlite(*this / "podwave.db", ".read " + (format_one / "sqlite.sql").string()); }
};

TEST_CASE_METHOD(ReleasedSqliteSite, "a site of format 1 answers as it did, and its rollouts go on", "[long]") {
  check_answers();
  check_continuation();
}

TEST_CASE_METHOD(ReleasedSqliteSite, "a database of format 1 comes to have the schema of a new one") {
  const LabOperator fresh{"hgx-h100=1"};
  fresh.ask({"hold", "--pod", "p001"});
  ask({"hold", "--pod", "p003"});
  const std::string schema = "SELECT sql FROM sqlite_schema ORDER BY name";
  CHECK(run_sqlite(*this / "podwave.db", schema) == run_sqlite(fresh / "podwave.db", schema));
}

TEST_CASE("every command, flag and choice of format 1 is still there") {
  std::set<std::string> offered;
  for (const cli::CommandOutline& command : cli::outline()) {
    for (const cli::ArgumentOutline& argument : command.arguments) {
      for (const std::string& flag : argument.flags) {
        offered.insert(command.path + " " + flag);
        for (const std::string& choice : argument.choices) offered.insert(join(Words{command.path, flag, choice}, " "));
      }
      if (!argument.flags.empty()) continue;
      for (const std::string& choice : argument.choices) offered.insert(command.path + " " + choice);
    }
  }
  const std::string promised = read_file(format_one / "commands.txt");
  for (const std::string_view line : split(trim(promised), '\n')) {
    // "COMMAND: WORD, WORD"
    const auto parts = split(line, ':');
    for (const std::string_view words : split(parts.at(1), ',')) {
      const std::string wanted = std::string{parts.at(0)}.append(words);
      INFO(wanted);
      CHECK(offered.contains(wanted));
    }
  }
}

}  // namespace
}  // namespace podwave::test
