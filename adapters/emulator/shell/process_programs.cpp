// The programs that start, wait for or end other programs.
#include <fmt/core.h>

#include "adapters/emulator/shell/machine.hpp"
#include "adapters/emulator/to_number.hpp"

namespace podwave::emulator::shell {
namespace {

constexpr int terminate_signal = 15;

/// Runs the rest of the arguments as a command.
Job run_rest(Call& call) {
  if (call.arguments.empty()) return ended_with(call.fail(125, call.program + ": missing command"));
  call.program = call.take();
  return run_program(call);
}

Job run_rest_as_child(Call call) {
  co_return co_await run_rest(call);
}

void take_assignments(Call& call) {
  while (!call.arguments.empty() && call.arguments.front().find('=') != std::string::npos) {
    const std::string assignment = call.take();
    const std::size_t sign = assignment.find('=');
    call.environment[assignment.substr(0, sign)] = assignment.substr(sign + 1);
  }
}

Job sudo(Call& call) {
  while (const auto option = call.take_option()) {
    if (option != "-n") return ended_with(call.reject(1, *option));
  }
  call.is_root = true;
  call.environment.clear();
  call.descriptors.locks.clear();
  take_assignments(call);
  return run_rest(call);
}

Job env(Call& call) {
  if (const auto option = call.take_option()) return ended_with(call.reject(125, *option));
  take_assignments(call);
  return run_rest(call);
}

Job sh(Call& call) {
  const std::string option = call.take();
  if (option != "-c" || call.arguments.empty()) return ended_with(call.reject(2, option));
  if (auto instead = call.machine->software().instead_of_shell(call)) return std::move(*instead);
  std::string script = call.take();
  return run_script(std::move(call), std::move(script));
}

Job setsid(Call& call) {
  bool forks = false;
  while (const auto option = call.take_option()) {
    if (option != "-f" && option != "--fork") return ended_with(call.reject(1, *option));
    forks = true;
  }
  if (!forks) return run_rest(call);
  Machine& machine = *call.machine;
  machine.fork(run_rest_as_child(std::move(call)), Machine::Charge::of_nobody);
  return ended_with(0);
}

Job flock(Call& call) {
  std::optional<Duration> patience;
  int conflict_status = 1;
  while (const auto option = call.take_option()) {
    if (option == "-n") {
      patience = Duration::zero();
    } else if (option == "-w") {
      patience = to_duration(call.take());
      if (!patience) co_return call.reject(64, *option);
    } else if (const auto status = to_number<std::uint8_t>(call.take()); option == "-E" && status) {
      conflict_status = *status;
    } else {
      co_return call.reject(64, *option);
    }
  }
  Machine& machine = *call.machine;
  const std::string path = absolute_path(call.take());
  Opened file = machine.files().find(path, call.is_root);
  if (!file) file = machine.files().open_for_writing(path, call.is_root, true);
  if (!file) co_return call.fail(66, fmt::format("flock: cannot open lock file {}: {}", path, file.error()));
  if ((*file)->is_folder) co_return call.reject(66, path);

  const std::function<bool()> is_free = [&file] { return (*file)->lock.expired(); };
  const Instant began = machine.now();
  while (!is_free()) {
    std::optional<Duration> left;
    if (patience) left = *patience - (machine.now() - began);
    if (left && *left <= Duration::zero()) co_return conflict_status;
    co_await machine.wait(is_free, left);
  }
  // flock holds the lock itself, and so does every process that inherits its descriptor.
  const auto lock = std::make_shared<bool>();
  (*file)->lock = lock;
  call.descriptors.locks.push_back(lock);
  co_return co_await run_rest(call);
}

Job timeout(Call& call) {
  while (const auto option = call.take_option()) {
    if (option != "-k" && option != "-s") co_return call.reject(125, *option);
    call.take();
  }
  const std::string allowed = call.take();
  std::optional<Duration> limit = to_duration(allowed);
  if (!limit) co_return call.reject(125, allowed);
  if (limit == Duration::zero()) limit.reset();
  Machine& machine = *call.machine;
  const Machine::Child child = machine.fork(run_rest_as_child(std::move(call)), Machine::Charge::of_parent);
  const std::function<bool()> has_ended = [&child] { return child.status->has_value(); };
  // Most programs end at once, and then no alarm is left on the agenda.
  co_await machine.sleep(Duration::zero());
  const Instant began = machine.now();
  if (!has_ended()) co_await machine.wait(has_ended, limit);
  if (has_ended() && (!limit || machine.now() - began < *limit)) co_return **child.status;
  machine.kill_charges(terminate_signal);
  co_await machine.wait(has_ended, std::nullopt);
  co_return 124;
}

Job kill(Call& call) {
  int signal = terminate_signal;
  if (const auto option = call.take_option()) {
    static const std::map<std::string, int, std::less<>> signals{{"0", 0}, {"2", 2},   {"INT", 2},  {"KILL", 9},
                                                                 {"9", 9}, {"15", 15}, {"TERM", 15}};
    const auto found = signals.find(option == "-s" ? call.take() : option->substr(1));
    if (found == signals.end()) co_return call.reject(2, *option);
    signal = found->second;
  }
  if (call.arguments.empty()) co_return call.reject(2, "");
  int status = 0;
  for (const std::string& argument : call.arguments) {
    const auto pid = to_number<int>(argument);
    if (!pid) co_return call.reject(2, argument);
    if (!call.machine->has_process(*pid)) {
      status = call.fail(1, "kill: No such process");
    } else if (signal != 0) {
      call.machine->kill(*pid, signal);
    }
  }
  co_await call.machine->sleep(Duration::zero());
  co_return status;
}

Job sleep(Call& call) {
  const std::string text = call.take();
  const auto duration = to_duration(text);
  if (!duration) co_return call.reject(1, text);
  co_await call.machine->sleep(*duration);
  co_return 0;
}

using Program = Job (*)(Call&);
Program process_program(std::string_view name);

/// Only `-v`.
Job command(Call& call) {
  if (const std::string option = call.take(); option != "-v") co_return call.reject(2, option);
  const std::string name = call.take();
  if (process_program(name) == nullptr && file_program(name) == nullptr &&
      !call.machine->software().has_program(name)) {
    co_return 127;
  }
  call.print(fmt::format("/usr/bin/{}\n", name));
  co_return 0;
}

Program process_program(std::string_view name) {
  static const std::unordered_map<std::string_view, Program> programs{
      {"sudo", sudo},   {"env", env},         {"sh", sh},     {"setsid", setsid}, {"nohup", run_rest},
      {"flock", flock}, {"timeout", timeout}, {"kill", kill}, {"sleep", sleep},   {"command", command}};
  const auto found = programs.find(name);
  return found == programs.end() ? nullptr : found->second;
}

}  // namespace

Job run_program(Call& call) {
  for (const std::string_view folder : {"/bin/", "/usr/bin/", "/usr/sbin/"}) {
    if (call.program.starts_with(folder)) call.program.erase(0, folder.size());
  }
  if (const Program program = process_program(call.program)) return program(call);
  const FileProgram common = file_program(call.program);
  Software& software = call.machine->software();
  // A host that can change its kernel has its own `uname`.
  if ((common == nullptr || call.program == "uname") && software.has_program(call.program)) return software.start(call);
  return ended_with(common != nullptr ? common(call) : call.fail(127, fmt::format("sh: {}: not found", call.program)));
}

}  // namespace podwave::emulator::shell
