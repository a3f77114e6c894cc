#include <csignal>

#include <catch2/catch.hpp>

#include "tests/adapters/transports/small_lab.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using Kind = io::Fault::Kind;

TEST_CASE("a local program gets its words as they are, and no input") {
  SmallLab lab;
  const io::CommandOutput output =
      require_success(lab.run({"sh", "-c", R"(cat; echo "$1"; echo oops >&2; exit 3)", "sh", "$HOME; *"}));
  CHECK(output.status == 3);
  CHECK(output.out == "$HOME; *\n");
  CHECK(output.err == "oops\n");
}

TEST_CASE("a local program may fill both of its outputs") {
  SmallLab lab;
  const auto output = require_success(lab.run({"sh", "-c", "head -c 900000 /dev/zero >&2; head -c 800000 /dev/zero"}));
  CHECK(output.out.size() == 800'000);
  CHECK(output.err.size() == 900'000);
}

TEST_CASE("a local program that cannot start, prints too much or is killed is a fault") {
  SmallLab lab{{.reply_bytes = 100'000}};
  require_fault(lab.run({}), Kind::unreachable, "no name");
  require_fault(lab.run({lab.folder / "gone"}), Kind::unreachable, "gone: no such file");
  require_fault(lab.run({"yes"}), Kind::lost, "longer than 100,000 bytes");
  // We ignore this signal, and the program must not inherit that.
  require_fault(lab.run({"sh", "-c", "kill -PIPE $$"}), Kind::lost, "signal 13");
  require_fault(lab.run({"sleep", "100000"}, 1s), Kind::lost, "timed out");
}

TEST_CASE("a shutdown kills the local programs that still run") {
  SmallLab lab;
  const auto file = lab.folder / "pid";
  std::optional<io::CommandResult> result;
  const std::string script = R"(echo $$ >"$0.new"; mv "$0.new" "$0"; exec sleep 100000)";
  lab.runtime->spawn(keep_result(lab.programs->run({"sh", "-c", script, file}, ample), result));
  lab.run_until([&] { return std::filesystem::exists(file); });
  const pid_t pid = std::stoi(read_file(file));
  REQUIRE(kill(pid, 0) == 0);

  lab.runtime->shutdown();
  CHECK(kill(pid, 0) != 0);
}

TEST_CASE("a broken pipe does not end the process once there is a transport") {
  std::signal(SIGPIPE, SIG_DFL);
  const SmallLab lab;
  CHECK(std::raise(SIGPIPE) == 0);
}

}  // namespace
}  // namespace podwave::test
