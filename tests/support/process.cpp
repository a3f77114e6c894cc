#include "tests/support/process.hpp"

#include <chrono>
#include <csignal>
#include <system_error>
#include <thread>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace podwave::test {

using namespace std::chrono_literals;

Process::Process(const std::vector<std::string>& words, const std::filesystem::path& input_file) {
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (const std::string& word : words) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  const Descriptor in{open(input_file.c_str(), O_RDONLY | O_NOCTTY | O_CLOEXEC)};
  const Descriptor out{open((folder_ / "out").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600)};
  const Descriptor err{open((folder_ / "err").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600)};
  id_ = fork();
  if (id_ < 0) throw std::system_error{errno, std::generic_category(), "cannot start " + words.front()};
  if (id_ > 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);  // a test that crashes leaves no server behind
  dup2(in.get(), STDIN_FILENO);
  dup2(out.get(), STDOUT_FILENO);
  dup2(err.get(), STDERR_FILENO);
  execvp(arguments.front(), arguments.data());
  _exit(127);
}

Process::~Process() {
  signal(SIGKILL);
  reap(0);
}

void Process::signal(int number) const {
  if (!status_) kill(id_, number);
}

void Process::reap(int flags) {
  int status = 0;
  if (status_ || waitpid(id_, &status, flags) != id_) return;
  status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

bool Process::is_running() {
  reap(WNOHANG);
  return !status_;
}

Finished Process::wait() {
  reap(0);
  return {status_.value(), out(), err()};
}

void Process::await(std::string_view text) {
  eventually(text, [&] {
    const bool may_say_more = is_running();
    const std::string said = out() + err();
    if (said.find(text) != std::string::npos) return true;
    if (!may_say_more) throw std::runtime_error{fmt::format("the program ended without saying '{}':\n{}", text, said)};
    return false;
  });
}

void eventually(std::string_view what, const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + 10min;
  for (auto pause = 1ms; !condition(); pause = std::min(pause * 2, 10ms)) {
    if (std::chrono::steady_clock::now() > deadline)
      throw std::runtime_error{fmt::format("waited in vain for {}", what)};
    std::this_thread::sleep_for(pause);
  }
}

}  // namespace podwave::test
