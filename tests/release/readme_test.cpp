// The commands that README.md and examples/ show. `scripts/test` and `scripts/package` themselves are run by .ci/run.
#include <catch2/catch.hpp>
#include <fmt/core.h>
#include <unistd.h>

#include "plans/base/text.hpp"
#include "tests/release/installation.hpp"

namespace podwave::test {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;

/// The lines of code that begin so, without their comments.
Words lines_of(const fs::path& file, std::string_view start) {
  Words found;
  const std::string text = read_file(file);
  bool is_code = file.extension() != ".md";
  for (const std::string_view line : split(text, '\n')) {
    if (line.starts_with("```")) is_code = !is_code;
    if (is_code && line.starts_with(start)) found.emplace_back(trim(line.substr(0, line.find(" #"))));
  }
  return found;
}

std::string readme_as_script() {
  std::string script = "set -e\n";
  for (const std::string& line : lines_of("README.md", "podwave ")) {
    if (!line.ends_with('&')) {
      script += line + '\n';
      continue;
    }
    script +=
        fmt::format(">serving {}\ntrap \"kill $!\" EXIT\nuntil [ -s serving ]; do kill -0 $!; sleep 1; done\n", line);
  }
  return script;
}

TEST_CASE("from the Debian package, an ordinary user runs the README's rollout outside the checkout", "[long]") {
  const ScratchFolder folder;
  output_of({"cpack", "--config", build_folder() / "CPackConfig.cmake", "-B", folder / "built"});
  const fs::directory_iterator built{folder / "built"};
  const auto package = std::ranges::find(built, ".deb", [](const auto& entry) { return entry.path().extension(); });
  REQUIRE(package != fs::directory_iterator{});
  CHECK_THAT(output_of({"dpkg-deb", "--field", package->path(), "Depends"}),
             Contains("libssh-4") && Contains("libpq5") && Contains("tzdata") && !Contains("-dev"));
  output_of({"apt-get", "install", "--simulate", package->path()});
  output_of({"dpkg-deb", "--extract", package->path(), folder / "root"});
  CHECK(fs::exists(folder / "root/usr/share/podwave/schemas/fleet.schema.json"));
  CHECK(fs::exists(folder / "root/usr/share/zsh/vendor-completions/_podwave"));
  CHECK(output_of({folder / "root/usr/bin/podwave", "--version"}) == "podwave " PODWAVE_VERSION "\n");

  write_file(folder / "home/commands", readme_as_script());
  write_file(folder / "typed", "yes\n");
  output_of({"chmod", "-R", "a+rwX", folder.path()});
  Words words{"env",
              "-C",
              folder / "home",
              "HOME=" + (folder / "home").string(),
              "TMPDIR=" + (folder / "home").string(),
              "SHELL=/bin/sh",
              "PATH=" + (folder / "root/usr/bin:/usr/bin:/bin").string()};
  if (geteuid() == 0) words.insert(words.end(), {"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"});
  // On a terminal, at which `apply` is confirmed.
  words.insert(words.end(), {"script", "-qec", "bash commands", "/dev/null"});
  const Finished finished = Process{words, folder / "typed"}.wait();
  INFO(finished.out << finished.err);
  CHECK(finished.status == 0);
  CHECK_THAT(finished.out, Contains("completed") && Contains("P90") && Contains("no violation"));
}

TEST_CASE("the README's demo updates its racks, and stops a bad release at the canary", "[long]") {
  const Words shown = lines_of("README.md", "scripts/demo");
  REQUIRE(shown.size() == 2);
  const bool is_bad = GENERATE(false, true);
  const Operator site;
  const Finished finished = Process{
      {"env", "PODWAVE=" + (build_folder() / "podwave").string(), "DEMO_SITE=" + (site / ".").string(), "sh", "-c",
       shown.at(is_bad ? 1
                       : 0)}}.wait();
  INFO(finished.out << finished.err);
  CHECK(finished.status == (is_bad ? 3 : 0));
  const auto pods = site.ask({"report"}).at("pods");
  CHECK(pods.at("updated") == (is_bad ? 0 : 6));
  CHECK(pods.at("touched") == (is_bad ? 1 : 6));
}

TEST_CASE("the systemd units' command lines are understood") {
  const Operator nowhere;
  for (const char* unit : {"examples/podwave.service", "examples/podwave-worker@.service"}) {
    const std::string line = lines_of(unit, "ExecStart=podwave ").at(0);
    Words words{build_folder() / "podwave"};
    for (const std::string_view word : split(std::string_view{line}.substr(line.find(' ') + 1), ' '))
      words.emplace_back(word.starts_with('/') ? (nowhere / "missing").string() : std::string{word});
    CHECK_THAT(Process{words}.wait().err, Contains("cannot change to"));
  }
}

}  // namespace
}  // namespace podwave::test
