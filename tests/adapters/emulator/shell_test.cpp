#include <cstdlib>

#include <catch2/catch.hpp>
#include <sys/wait.h>

#include "tests/adapters/emulator/rack.hpp"

namespace podwave::emulator::testing {
namespace {

/// Runs `script` with /bin/sh in an empty folder.
io::CommandOutput run_for_real(const std::string& script) {
  const ScratchFolder folder;
  write_file(folder / "script", script);
  std::filesystem::create_directory(folder / "work");
  const std::string command =
      "cd '" + (folder / "work").string() + "' && /bin/sh -c \"$(cat ../script)\" sh </dev/null >../out 2>../err";
  const int status = std::system(command.c_str());  // NOLINT(bugprone-command-processor): the shell is what is run.
  return {WEXITSTATUS(status), read_file(folder / "out"), read_file(folder / "err")};
}

TEST_CASE("scripts end and print as they do under the real shell", "[long]") {
  const std::string script = GENERATE(
      R"(echo a   'b  c' "d  e" f\ g '' "" it\'s "q\"q" "\$x" '$x' a#b # comment)",
      R"(A='x  y'; B=$A; echo $B "$B" ${A}z "$Az" $ "$"; E=; echo 1 $E 2 "$E" 3)",
      R"(A=1; sh -c 'echo "[$A]"'; A=2 sh -c 'echo "[$A]"'; env A=3 sh -c 'A=4; sh -c "echo \$A"'; echo $A)",
      R"(sh -c 'echo "$0|$1|$2|$#"; sh -c "echo \$#" x "$@"' zero 'one  1' '$(two);')",
      "false; echo $?; ! false; echo $?; ! true; echo $?", "false && echo a || echo b; true || echo c && echo d",
      "true &&\n echo next \\\n line\n\necho last",
      "if false; then echo a; elif true; then echo b; else echo c; fi; if false; then echo d; fi; echo $?",
      "if ! true; then echo a; else echo b; false; fi", "echo if then fi { }",
      "{ echo a; echo b; } > f; echo c >> f; cat f; cat < f; echo d > f; cat f f",
      "{ echo a; exit 3; echo b; }; echo c", "false; exit", "if exit 4; then echo a; fi", "! exit 5",
      "sh -c 'exit 7'; echo $?; exit 300", "no-such-program; echo $?", "no-such-program 2>/dev/null",
      "sh -c 'echo a; echo b >&2' > f 2>&1; cat f", "sh -c 'echo b >&2' 2>&1 > f; test -s f",
      "cat missing || echo gone", "echo a > missing/f || echo refused", "cat < missing || echo refused",
      "mkdir d; mkdir d; echo $?; mkdir -p d/e/f -m 700; test -d d/e/f && [ ! -f d ] && [ -e d/../d ]",
      "mkdir d; echo a > d/f; mv d e; cat e/f; mkdir g; mv e/f g; cat g/f; mv e/f g; echo $?",
      "mkdir d; : > d/f; test -s d/f; echo $?; rm d; echo $?; rm -rf d nothing; test -e d; echo $?; rm nothing",
      "{ echo 1; echo 22; echo 333; } > f; tail -n 2 f; tail -c 3 f; tail -n 9 f; tail -n0 f; tail -c99 f",
      "[ a = a ] && [ a != b ] && [ -z '' ] && [ 1 -eq 01 ]; echo $?; [ a = a; echo $?",
      "flock l flock -n l echo a; echo $?; flock l flock -n -E 75 l true; echo $?; flock -n l sh -c 'exit 9'",
      "flock l flock -w 0.01 l true; echo $?; test -f l", "timeout 0.01 sleep 600; echo $?; timeout 600 sh -c 'exit 6'",
      "sleep 600 & kill -0 $! && kill $!; echo $?", "A=1; A=2 & echo $A; exit 8 & echo $?", "nohup setsid echo a",
      "sh -c 'exit 8' & wait $!; echo $?; wait 1; echo $?", "timeout 600 true & wait $!",
      "{ echo ' a  b '; echo c; } > f; read -r x < f; echo \"$? [$x]\"; : > f; read -r x < f; echo \"$? [$x]\"",
      ": > a; : > b; while rm a || rm b; do echo gone; false; done; echo $?; while false; do :; done; echo $?",
      "while true; do exit 3; done; echo a", "timeout 0.05 sh -c 'while true; do :; done'", "while true; do done",
      "{ echo ' a  b c  d '; echo; echo e; } | while read -r x y z; do echo \"[$x][$y][$z]\"; done; echo \"[$x]\"",
      "false | true; echo $?; true | exit 3; echo $?; ! true | false || echo a", "echo a |", "case a in a) echo b",
      "case a.0 in b*|*.0) echo a; echo b;; *) echo c;; esac; case a in b) false;; esac; echo $?",
      "A=x; case $A/y in\n z) ;;\n x/*) exit 4\nesac; echo a", "echo a;; echo b", "trap 'echo a' TERM INT HUP; echo $?",
      "{ { echo a; echo b >&2; } > f; } 2> g; cat f g", "case a in a) case b in c|b) echo 1;; esac; echo 2;; esac",
      R"(A=x; echo a$ "b\q"$A'c'\ d"$A"e; mkdir ./d/ && echo a > d//.f && cat d/./.f)",
      "echo a > f; sha256sum f; sleep 0 & wait $!; sha256sum f; echo b >> f; sha256sum f; : > f; sha256sum f",
      "echo /sys/none*/x '/sys/*'",
      "{ echo a; echo; echo b; } > f; : > e; grep -H . f e; grep -H . e; echo $?; grep -H . missing f",
      "command -v flock >/dev/null; echo $?; command -v no-such-program || echo gone",
      "df -Pk /usr >/dev/null; echo $?; df -Pk missing >/dev/null", "echo 'open", "if true; then fi",
      "echo a; ; echo b", "{ echo a }", "echo a &&", "fi");
  CAPTURE(script);
  const io::CommandOutput real = run_for_real(script);
  const io::CommandOutput emulated = Rack().run("a1", script);
  CHECK(emulated.status == real.status);
  CHECK(emulated.out == real.out);
  CHECK(emulated.err.empty() == real.err.empty());
}

TEST_CASE("what lies outside the subset is an error, and never a guess") {
  const std::string script = GENERATE(as<std::string>(), "case a in [ab]) true;; esac", "echo $(true)", "echo `true`",
                                      "echo ${A:-b}", "until true; do true; done", "trap true EXIT", "grep a f",
                                      "(true)", "true 9> f", "cat << END", R"(env S='sh -c "$S"' sh -c 'sh -c "$S"')");
  CAPTURE(script);
  const io::CommandOutput output = Rack().run("a1", script);
  CHECK(output.status == 2);
  CHECK(output.out.empty());
}

TEST_CASE("a session lasts until no process holds its output") {
  Rack rack;
  const auto [script, takes] = GENERATE(table<std::string, Duration>({
      {"sleep 60 &", 60s},
      {"setsid -f sleep 60 >/dev/null", 60s},
      {"sleep 60 >/dev/null 2>&1 &", 0s},
      {"{ sleep 60; true; } >log 2>&1 &", 0s},
      {"sudo -n setsid -f sh -c 'sleep 60' >/dev/null 2>&1", 0s},
      {"timeout 5 sh -c 'sleep 60 & sleep 60'", 5s},
  }));
  const Instant began = rack.now();
  rack.run("a1", script);
  CHECK(rack.now() - began == takes);
}

TEST_CASE("a time-out ends a program that takes all of its time, and no other") {
  Rack rack;
  CHECK(rack.run("a1", "timeout 5 true").status == 0);
  CHECK(rack.run("a1", "timeout 5 sleep 4.999").status == 0);
  CHECK(rack.run("a1", "timeout 5 sleep 5").status == 124);
  CHECK(rack.run("a1", "timeout 0 sleep 5").status == 0);
}

TEST_CASE("a detached process outlives its session and holds its lock, until it ends or the power goes") {
  Rack rack;
  rack.run_detached("a1", "flock /var/tmp/lock sh -c 'echo > /tmp/began; sleep 600; echo done > /var/tmp/result'");
  CHECK(rack.run("a1", "flock -n /var/tmp/lock true").status == 1);
  SECTION("it ends") {
    const Instant began = rack.now();
    CHECK(rack.run("a1", "flock -w 900 /var/tmp/lock cat /var/tmp/result").out == "done\n");
    CHECK(rack.now() - began == 10min);
  }
  SECTION("the power goes") {
    rack.reboot("a1");
    rack.wait(1h);
    CHECK(rack.run("a1", "test -f /var/tmp/lock && flock -n /var/tmp/lock true").status == 0);
    CHECK(rack.run("a1", "test -e /var/tmp/result || test -e /tmp/began").status == 1);
  }
}

TEST_CASE("a command that outlasts its time-out or its host loses its answer") {
  Rack rack;
  CHECK(rack.run_now("a1", "sleep 90; echo late > f", 60s).error().kind == io::Fault::Kind::lost);
  rack.wait(1min);
  CHECK(rack.run("a1", "cat f").out == "late\n");
  CHECK(rack.run_now("a1", "sudo -n systemctl reboot; sleep 5").error().kind == io::Fault::Kind::lost);
  CHECK(rack.run_now("a1", "true").error().kind == io::Fault::Kind::unreachable);
}

TEST_CASE("root is needed where a real host needs it") {
  Rack rack;
  CHECK(rack.run("a1", "mkdir /var/lib/x").status == 1);
  CHECK(rack.run("a1", "sudo -n echo a > /var/lib/f").status == 2);
  CHECK(rack.run("a1", "sudo -n sh -c 'mkdir -m 700 /var/lib/x && echo a > /var/lib/x/f'").status == 0);
  CHECK(rack.run("a1", "cat /var/lib/x/f").status == 1);
  CHECK(rack.run("a1", "rm -rf /var/lib/x").status == 1);
  CHECK(rack.run("a1", "sudo -n cat /var/lib/x/f").out == "a\n");
}

TEST_CASE("hosts with equal files do not see each other's changes") {
  Rack rack;
  rack.run("a1", "echo same > f");
  rack.run("a2", "echo same > f");
  const std::string digest = rack.run("a1", "sha256sum f").out;
  CHECK(rack.run("a1", "echo more >> f; cat f").out == "same\nmore\n");
  CHECK(rack.run("a1", "sha256sum ./f").out.substr(0, 64) != digest.substr(0, 64));
  CHECK(rack.run("a2", "sha256sum f").out == digest);
  CHECK(rack.run("a2", "cat f").out == "same\n");
}

TEST_CASE("SSH takes the account's password, and the lab's key only on hosts") {
  Rack rack;
  Endpoints& endpoints = rack.site().endpoints();
  CHECK(endpoints.accepts_login("as1", "admin", Secret("right")));
  CHECK(endpoints.accepts_login("a1", "admin", {}));
  CHECK_FALSE(endpoints.accepts_login("as1", "admin", {}));
  CHECK_FALSE(endpoints.accepts_login("a1", "admin", Secret("wrong")));
  CHECK_FALSE(endpoints.accepts_login("a1", "root", {}));
}

}  // namespace
}  // namespace podwave::emulator::testing
