#pragma once

#include <functional>
#include <map>

#include "adapters/emulator/agenda.hpp"
#include "adapters/emulator/shell/call.hpp"
#include "adapters/emulator/upload.hpp"

namespace podwave::emulator::shell {

constexpr std::string_view kernel_release = "6.8.0-1025-nvidia-64k";

std::string uuid_from(std::uint64_t bits);

/// What one kind of host has beyond the common programs and files.
class Software {
 public:
  virtual ~Software() = default;
  [[nodiscard]] virtual bool has_program(std::string_view /*name*/) const { return false; }
  /// Only for a program that it has.
  virtual Job start(Call& /*call*/) { return ended_with(127); }
  /// What runs instead of this `sh -c`, if anything does.
  virtual std::optional<Job> instead_of_shell(Call& /*call*/) { return {}; }
  [[nodiscard]] virtual std::optional<std::string> kernel_file(std::string_view /*path*/) const { return {}; }
  /// Those of the kernel's files that a `*` can stand for, in order.
  [[nodiscard]] virtual std::span<const std::string_view> kernel_paths() const { return {}; }
};

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

/// A host's operating system: its files, its processes and its SSH sessions. One process runs at a time, and only
/// from the agenda.
class Machine {
 public:
  /// Gets nothing if the host went down first.
  using OnEnd = std::function<void(std::optional<Outcome>)>;

  /// How a child relates to a `timeout` above it, which ends the processes in its charge.
  enum class Charge { inherited, of_parent, of_nobody };

  struct Child {
    int pid = 0;
    std::shared_ptr<std::optional<int>> status;
  };

  /// Awaited by the running process.
  struct [[nodiscard]] Pause : std::suspend_always {
    Machine* machine = nullptr;
    void await_suspend(std::coroutine_handle<> next) const { machine->processes_.at(machine->running_).next = next; }
  };

  /// It starts switched on. `name` makes its boot ids its own.
  Machine(Agenda& agenda, TextPool& texts, Software& software, std::string_view name,
          std::span<const std::string_view> open_folders = {});

  [[nodiscard]] bool is_on() const { return is_on_; }
  void power_on();
  void power_off();

  /// Like sshd, it ends the session once the command has ended and no process holds its output.
  void open_session(bool is_root, std::string command, OnEnd on_end);
  void store(const std::string& path, Upload upload);

  Files& files() { return files_; }
  [[nodiscard]] const Files& files() const { return files_; }
  /// Also finds the kernel's files.
  [[nodiscard]] Opened read(std::string_view path, bool is_root) const;
  TextPool& texts() { return texts_; }
  Software& software() { return software_; }
  [[nodiscard]] Instant now() const { return agenda_.now(); }

  [[nodiscard]] int running_pid() const { return running_; }
  [[nodiscard]] bool has_process(int pid) const { return processes_.contains(pid); }
  /// The child starts when the running process next pauses or ends. `job` must be a coroutine.
  Child fork(Job job, Charge charge = Charge::inherited);
  /// Ends a process and those in its charge.
  void kill(int pid, int signal) { signal_charges_of(pid, signal, true); }
  void kill_charges(int signal) { signal_charges_of(running_, signal, false); }
  Pause sleep(Duration duration) { return wait(nullptr, duration); }
  Pause wait(std::function<bool()> condition, std::optional<Duration> at_most);

 private:
  struct Process {
    Job job;
    std::shared_ptr<std::optional<int>> status;
    int guardian = 0;
    std::coroutine_handle<> next;
    /// Tells the wake-up that it waits for from earlier ones.
    int pauses = 0;
    std::function<bool()> condition;
  };

  struct Session {
    std::shared_ptr<File> out;
    std::shared_ptr<File> err;
    std::shared_ptr<std::optional<int>> status;
    OnEnd on_end;
  };

  void signal_charges_of(int pid, int signal, bool itself_too);
  void wake(int pid, Duration delay);
  void resume(int pid, int pause);
  void end(int pid, int status);
  void settle();

  Agenda& agenda_;
  TextPool& texts_;
  Software& software_;
  Files files_;
  std::uint64_t boot_id_;
  bool is_on_ = true;
  int last_pid_ = 1000;
  int running_ = 0;
  std::vector<Session> sessions_;
  std::map<int, Process> processes_;
};

}  // namespace podwave::emulator::shell
