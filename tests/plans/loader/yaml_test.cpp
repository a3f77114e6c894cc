#include <catch2/catch.hpp>
#include <fmt/core.h>
#include <rapidcheck.h>

#include "plans/loader/document.hpp"
#include "tests/plans/loader/support.hpp"

namespace podwave::test {
namespace {

using Catch::Contains;

Problems problems_of(std::string_view text) {
  Problems problems;
  const loader::Document document{text, "f.yaml", problems};
  return problems;
}

std::string json_of(std::string_view text) {
  Problems problems;
  loader::Document document{text, "f.yaml", problems};
  REQUIRE(listed(problems).empty());
  return to_json(*document.tree());
}

TEST_CASE("scalars stay the text that was written") {
  CHECK(json_of("format: 1\na: [1.10, 010, no, 'it''s', \"x\\\"y\"]\n") ==
        R"({"format":"1","a":["1.10","010","no","it's","x\"y"]})"
        "\n");
}

TEST_CASE("merge keys add what a map lacks, the earlier map first") {
  CHECK_THAT(json_of("format: 1\na: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {<<: [*a, *b], x: 3}\n"),
             Contains(R"("c":{"x":"3","y":"1","z":"2"})"));
}

TEST_CASE("byte-order marks, CRLF and UTF-16 read as plain UTF-8 does") {
  const std::string wanted = json_of("format: 1\na: é✓😀\n");
  CHECK(json_of("\xef\xbb\xbf"
                "format: 1\r\na: é✓😀\r\n") == wanted);
  std::string little;
  std::string big;
  for (const char16_t unit : std::u16string_view{u"\ufeffformat: 1\r\na: é✓😀\r\n"}) {
    little += {static_cast<char>(unit & 0xff), static_cast<char>(unit >> 8)};
    big += {static_cast<char>(unit >> 8), static_cast<char>(unit & 0xff)};
  }
  CHECK(json_of(little) == wanted);
  CHECK(json_of(big) == wanted);
}

TEST_CASE("what yaml-cpp would let pass, or explain badly, is refused at its place") {
  const auto [text, place, cause] = GENERATE(table<std::string, std::string, std::string>({
      {"a: 1\nb: 2\na: 3\n", ":4:1:", "already set on line 2"},
      {"a: \"open\nb: 2\n", ":2:4:", "not closed"},
      {"a: &x 'open\nb: 2\n", ":2:7:", "not closed"},
      {"a: \"open\nb: 2", ":2:4:", "not closed"},
      {"a: \"open\nb: \"2\"\n", ":2:4:", "not closed"},
      {"a: {x: 1, y: \"open, z: 2}\nb: {y: \"2\"}\n", ":2:14:", "not closed"},
      {"---\nformat: 1\n", ":2:1:", "second document"},
      {"a: &a [*a]\n", ":2:8:", "inside the value"},
      {"a: *nothing\n", ":2:4:", "define it above"},
      {"<<: 5\n", ":2:5:", "takes a map"},
      {"a: !!float 1.10\n", ":2:4:", "tags"},
      {"[a]: 1\n", ":2:1:", "a key must be text"},
      {"a:\n\tb: 1\n", ":3:", "spaces, not tabs"},
      {"a: {name: c[01-18], b: 1}\n", ":2:", "quotes around a range"},
      {"a: [1, 2\n", ":2:", "missing comma or bracket"},
      {"a: 1\n  b: 2\n", ":3:", "indentation"},
      {"a: é caf\xe9\n", ":2:10:", "neither UTF-8 nor Windows-1252"},
      {"a: “1.10”\n", ":2:4:", "curly quotes"},
      {"é: 1\ne\u0301: 2\n", ":3:1:", "already set on line 2"},
      {std::string{"a: \0\n", 5}, ":2:4:", "0x00"},
      {"a: " + std::string(1000, '[') + std::string(1000, ']'), ":2:35:", "nested"},
  }));
  CAPTURE(text);
  check_only_problem(problems_of("format: 1\n" + text), {place, cause});
}

TEST_CASE("aliases can neither multiply nor nest without end") {
  std::string wide = "format: 1\na0: &a0 [x]\n";
  std::string deep = wide;
  for (int level = 1; level < 40; ++level) {
    wide += fmt::format("a{0}: &a{0} [*a{1}, *a{1}, *a{1}, *a{1}]\n", level, level - 1);
    deep += fmt::format("a{0}: &a{0} [*a{1}]\n", level, level - 1);
  }
  check_only_problem(problems_of(wide), {"aliases expand"});
  check_only_problem(problems_of(deep), {"nested"});
}

TEST_CASE("a file states its format") {
  check_only_problem(problems_of("# nothing\n"), {"f.yaml:1:1: error: the file is empty"});
  check_only_problem(problems_of("- a\n"), {"`key: value` pairs"});
  check_only_problem(problems_of("a: 1\n"), {"add `format: 1`"});
  check_only_problem(problems_of("format: one\n"), {"must be 1"});

  Problems problems;
  parse_policy("format: 2\nnovelty: 1\n", "f.yaml", problems);
  check_only_problem(problems, {":1:9:", "newer podwave"});
}

TEST_CASE("a file's mistakes come together, in order of position") {
  Problems problems;
  parse_policy("format: 1\nstaging: soon\nlimits: {out_of_service: }\nstaging: after-drain\nwave: []\n", "p.yaml",
               problems);
  std::vector<int> lines;
  for (const Problem& problem : problems) lines.push_back(problem.line);
  CHECK(lines == std::vector{2, 3, 4, 5, 5});
  CHECK_THROWS_WITH(throw_if_errors(problems), Contains("p.yaml:2:10: error: ") && Contains("\np.yaml:5:1: error: "));
}

TEST_CASE("warnings alone stop nothing") {
  const Problems problems{{.severity = Problem::Severity::warning}};
  CHECK_FALSE(has_errors(problems));
  CHECK_NOTHROW(throw_if_errors(problems));
}

TEST_CASE("a flood of mistakes is cut short, and says so") {
  std::string text = "format: 1\n";
  for (int key = 0; key < 500; ++key) text += fmt::format("key{}: 1\n", key);
  Problems problems;
  parse_policy(text, "f.yaml", problems);
  REQUIRE(problems.size() == 201);
  CHECK_THAT(problems.back().message, Contains("more errors than the 200 listed"));
}

TEST_CASE("any jumble of YAML's marks gives a tree or a placed error") {
  CHECK(rc::check([](const std::vector<unsigned char>& draws) {
    constexpr auto marks = words("a", ": ", "- ", "\n", "  ", "[", "]", "{", "}", ",", "\"", "'", "&a ", "*a ",
                                 "<<: ", "#", "|", "? ", "\\", "!", "---", "%", "\t");
    std::string text;
    for (const unsigned char draw : draws) text += marks.at(draw % marks.size());
    Problems problems;
    loader::Document document{text, "f.yaml", problems};
    RC_ASSERT(document.tree() != nullptr || has_errors(problems));
    for (const Problem& problem : problems) RC_ASSERT(problem.line >= 1 && problem.column >= 1);
  }));
}

TEST_CASE("a file's kind is told by its keys, or else by its name") {
  const ScratchFolder folder;
  const auto kind = [&](const char* name, std::string_view text) {
    write_file(folder / name, text);
    return kind_of_file(folder / name);
  };
  CHECK(kind("policy.yaml", "pods: []") == FileKind::fleet);
  CHECK(kind("a.yaml", "platforms: {}") == FileKind::release);
  CHECK(kind("a.yaml", "extends: rack") == FileKind::profile);
  CHECK(kind("a.yaml", "waves: []") == FileKind::policy);
  CHECK(kind("bad-releases.yaml", "banned: []") == FileKind::policy);
  CHECK(kind("a.yaml", "format: 1") == FileKind::policy);
  CHECK(kind("fleet.yaml", "[broken") == FileKind::fleet);
  CHECK(kind("releases/new.yaml", "format: 1") == FileKind::release);
}

TEST_CASE("a file of another kind is called so, in one error") {
  const ScratchFolder folder;
  write_file(folder / "a.yaml", "format: 1\nname: east\ncredentials: {}\npods: []\n");
  Problems problems;
  load_policy(folder / "a.yaml", problems);
  load_release(folder / "a.yaml", {}, NamedFiles::unchecked, problems);
  REQUIRE(problems.size() == 2);
  CHECK(problems[0].message == "this is a fleet file; name a policy file instead");
  CHECK(problems[1].message == "this is a fleet file; name a release file instead");
}

TEST_CASE("one key of another kind of file is taken for a slip") {
  Problems problems;
  parse_policy("format: 1\npods: {}\n", "a.yaml", problems);
  REQUIRE(problems.size() == 1);
  CHECK_THAT(problems[0].message, Catch::Contains("did you mean `pod`?"));
}

}  // namespace
}  // namespace podwave::test
