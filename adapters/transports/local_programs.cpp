#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "adapters/io/descriptor_watch.hpp"
#include "adapters/io/slots.hpp"
#include "adapters/transports/faults.hpp"
#include "adapters/transports/transports.hpp"
#include "plans/base/files.hpp"
#include "plans/base/text.hpp"

namespace podwave::io {
namespace {

using namespace std::chrono_literals;

/// Carries one of a program's outputs.
class Pipe {
 public:
  /// Returns an `errno`, or zero.
  int open() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) return errno;
    ours_.emplace(ends[0]);
    theirs_.emplace(ends[1]);
    fcntl(ours_->get(), F_SETFL, O_NONBLOCK);
    return 0;
  }

  [[nodiscard]] int their_end() const { return theirs_->get(); }
  void close_their_end() { theirs_.reset(); }
  [[nodiscard]] bool has_ended() const { return has_ended_; }

  /// Appends what has come, but stops once `text` is beyond `limit`.
  void drain(std::string& text, std::size_t limit, DescriptorWatch& watch) {
    std::array<char, 16384> buffer{};
    while (!has_ended_ && text.size() <= limit) {
      const ssize_t count = read(ours_->get(), buffer.data(), buffer.size());
      if (count < 0) return watch.wake_when_readable(ours_->get());
      text.append(buffer.data(), static_cast<std::size_t>(count));
      has_ended_ = count == 0;
    }
  }

 private:
  std::optional<Descriptor> ours_;
  std::optional<Descriptor> theirs_;
  bool has_ended_ = false;
};

/// Ours with these added, as NAME=VALUE.
std::vector<std::string> variables_with(const Environment& added) {
  std::vector<std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string variable = *entry;
    if (!added.contains(variable.substr(0, variable.find('=')))) variables.push_back(variable);
  }
  for (const auto& [name, value] : added) variables.push_back(fmt::format("{}={}", name, value));
  return variables;
}

std::vector<char*> as_c_array(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1, nullptr);
  std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

/// A process in a group of its own, which is killed if the process has not ended by the end of this scope.
class Child {
 public:
  Child() = default;
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  ~Child() {
    if (pid_ <= 0) return;
    kill(-pid_, SIGKILL);
    kill(pid_, SIGKILL);
    while (waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) {
    }
  }

  /// Returns an `errno`, or zero.
  int start(std::vector<std::string>& words, const Environment& added, Pipe& out, Pipe& err) {
    if (const int error = out.open(); error != 0) return error;
    if (const int error = err.open(); error != 0) return error;
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, out.their_end(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, err.their_end(), STDERR_FILENO);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    // libcurl's sockets would be inherited.
    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigaddset(&signals, SIGPIPE);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    const std::vector<char*> arguments = as_c_array(words);
    std::vector<std::string> variables = variables_with(added);
    pid_t pid = 0;
    const int error =
        posix_spawnp(&pid, arguments.front(), &files, &attributes, arguments.data(), as_c_array(variables).data());
    if (error == 0) pid_ = pid;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    out.close_their_end();
    err.close_their_end();
    return error;
  }

  /// As `waitpid` gives it, once the process has ended.
  std::optional<int> reap() {
    int status = 0;
    if (waitpid(pid_, &status, WNOHANG) != pid_) return std::nullopt;
    pid_ = 0;
    return status;
  }

 private:
  pid_t pid_ = 0;
};

Fault cannot_run(std::string_view program, std::string_view cause) {
  return {Fault::Kind::unreachable, printable(fmt::format("cannot run {}: {}", program, cause))};
}

Fault unfinished(std::string_view program, std::string_view cause, const CommandOutput& output) {
  return {Fault::Kind::lost, printable(fmt::format("no answer from the program {}: {}", program, cause)),
          trim(output.err).empty() ? output.out : output.err};
}

class LocalPrograms final : public Programs {
 public:
  LocalPrograms(Runtime& runtime, const Limits& limits)
      : runtime_(runtime),
        output_limit_(limits.reply_bytes),
        slots_(std::min<std::size_t>(limits.open_files / 64, 32)),
        slots_apart_(std::min<std::size_t>(limits.open_files / 64, 64)) {}

  Task<CommandResult> run(std::vector<std::string> words, std::chrono::seconds timeout) override {
    return run_in(slots_, {}, std::move(words), timeout);
  }

  Task<CommandResult> run_with(Environment added, std::vector<std::string> words,
                               std::chrono::seconds timeout) override {
    return run_in(slots_apart_, std::move(added), std::move(words), timeout);
  }

 private:
  Task<CommandResult> run_in(Slots& slots, Environment added, std::vector<std::string> words,
                             std::chrono::seconds timeout) {
    if (words.empty()) co_return cannot_run("a program", "it has no name");
    const std::string& program = words.front();
    if (join(words).find('\0') != std::string::npos) co_return cannot_run(program, "an argument holds a NUL byte");
    const Slots::Held slot = co_await slots.take();
    const Deadline deadline = RealClock::now() + timeout;

    Pipe out;
    Pipe err;
    Child child;
    if (const int error = child.start(words, added, out, err); error != 0)
      co_return cannot_run(program, describe_errno(error));
    DescriptorWatch watch{runtime_};
    CommandOutput output;
    for (;;) {
      const std::optional<int> status = child.reap();
      out.drain(output.out, output_limit_, watch);
      err.drain(output.err, output_limit_, watch);
      if (output.out.size() + output.err.size() > output_limit_) {
        co_return unfinished(program, describe_excess(output_limit_), output);
      }
      if (status && WIFSIGNALED(*status)) {
        co_return unfinished(program, fmt::format("it was ended by signal {}", WTERMSIG(*status)), output);
      }
      if (status) {
        output.status = WEXITSTATUS(*status);
        co_return output;
      }
      if (RealClock::now() >= deadline) co_return unfinished(program, timed_out, output);
      // The outputs end just before the process does, unless it has left them to a process of its own.
      const Deadline next_look = RealClock::now() + (out.has_ended() && err.has_ended() ? 2ms : 100ms);
      co_await watch.wait(next_look);
    }
  }

  Runtime& runtime_;
  std::size_t output_limit_;
  Slots slots_;
  Slots slots_apart_;
};

}  // namespace

std::unique_ptr<Programs> make_local_programs(Runtime& runtime, const Limits& limits) {
  // If our parent ignored this signal we do too, and the kernel would throw the exit statuses away.
  std::signal(SIGCHLD, SIG_DFL);
  return std::make_unique<LocalPrograms>(runtime, limits);
}

}  // namespace podwave::io
