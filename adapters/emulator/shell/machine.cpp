#include "adapters/emulator/shell/machine.hpp"

#include <fmt/core.h>

#include "plans/base/random.hpp"

namespace podwave::emulator::shell {
namespace {

constexpr std::size_t most_processes = 4096;

/// Of a session's stream, which nobody else holds any more.
std::string take_text(File& stream) {
  return stream.content ? std::move(*stream.content) : std::string();
}

}  // namespace

std::string uuid_from(std::uint64_t bits) {
  const std::uint64_t more = Random(bits).next();
  return fmt::format("{:08x}-{:04x}-{:04x}-{:04x}-{:012x}", bits >> 32U, (bits >> 16U) & 0xffffU, bits & 0xffffU,
                     more >> 48U, more & 0xffff'ffff'ffffU);
}

Machine::Machine(Agenda& agenda, TextPool& texts, Software& software, std::string_view name,
                 std::span<const std::string_view> open_folders)
    : agenda_(agenda),
      texts_(texts),
      software_(software),
      files_(open_folders),
      boot_id_(Random(static_cast<std::uint64_t>(agenda.now().time_since_epoch().count()), name).next()) {}

void Machine::power_on() {
  is_on_ = true;
  boot_id_ = Random(boot_id_).next();
}

void Machine::power_off() {
  is_on_ = false;
  processes_.clear();
  files_.lose_volatile_files();
  for (const Session& session : std::exchange(sessions_, {})) session.on_end(std::nullopt);
}

void Machine::open_session(bool is_root, std::string command, OnEnd on_end) {
  Session session{std::make_shared<File>(), std::make_shared<File>(), nullptr, std::move(on_end)};
  Call call{.machine = this, .is_root = is_root};
  call.descriptors.streams = {nullptr, session.out, session.err};
  session.status = fork(run_script(std::move(call), std::move(command)), Charge::of_nobody).status;
  sessions_.push_back(std::move(session));
  settle();
}

void Machine::store(const std::string& path, Upload upload) {
  const Opened file = files_.open_for_writing(absolute_path(path), true, false);
  if (!file) return;
  (*file)->is_roots = false;
  (*file)->bytes_left_out = upload.size - upload.head.size();
  (*file)->digest = std::move(upload.digest);
  (*file)->content = texts_.share(std::make_shared<std::string>(std::move(upload.head)));
  (*file)->is_pooled = true;
}

Opened Machine::read(std::string_view path, bool is_root) const {
  if (path.empty()) return FileError("No such file or directory");
  const std::string absolute = absolute_path(path);
  std::optional<std::string> text = software_.kernel_file(absolute);
  if (absolute == "/proc/sys/kernel/random/boot_id") text = uuid_from(boot_id_) + "\n";
  if (absolute == "/dev/null") text = "";
  if (!text) return files_.find(absolute, is_root);
  auto file = std::make_shared<File>();
  file->content = std::make_shared<std::string>(std::move(*text));
  return file;
}

Machine::Child Machine::fork(Job job, Charge charge) {
  Child child{++last_pid_, std::make_shared<std::optional<int>>()};
  if (processes_.size() >= most_processes) {
    *child.status = 126;
    return child;
  }
  int guardian = 0;
  if (charge == Charge::of_parent) guardian = running_;
  if (charge == Charge::inherited) guardian = processes_.at(running_).guardian;
  const std::coroutine_handle<> start = job.handle();
  processes_.emplace(child.pid, Process{std::move(job), child.status, guardian, start});
  wake(child.pid, Duration::zero());
  return child;
}

void Machine::signal_charges_of(int pid, int signal, bool itself_too) {
  // The caller may be among those that end, so they end when it has paused.
  agenda_.after(Duration::zero(), [this, pid, signal, itself_too] {
    std::vector<int> doomed;
    for (const auto& [number, process] : processes_) {
      if ((number == pid && itself_too) || process.guardian == pid) doomed.push_back(number);
    }
    for (const int number : doomed) end(number, 128 + signal);
    settle();
  });
}

Machine::Pause Machine::wait(std::function<bool()> condition, std::optional<Duration> at_most) {
  processes_.at(running_).condition = std::move(condition);
  if (at_most) wake(running_, *at_most);
  return {{}, this};
}

void Machine::wake(int pid, Duration delay) {
  agenda_.after(delay, [this, pid, pause = processes_.at(pid).pauses] { resume(pid, pause); });
}

void Machine::resume(int pid, int pause) {
  const auto found = processes_.find(pid);
  if (found == processes_.end() || found->second.pauses != pause) return;
  Process& process = found->second;
  ++process.pauses;
  process.condition = nullptr;
  running_ = pid;
  process.next.resume();
  if (process.job.await_ready()) end(pid, process.job.await_resume());
  settle();
}

void Machine::end(int pid, int status) {
  *processes_.at(pid).status = status;
  processes_.erase(pid);
  files_.pool_closed_files(texts_);
}

void Machine::settle() {
  for (const auto& [pid, process] : processes_) {
    if (process.condition && process.condition()) wake(pid, Duration::zero());
  }
  for (auto session = sessions_.begin(); session != sessions_.end();) {
    if (!*session->status || session->out.use_count() > 1 || session->err.use_count() > 1) {
      ++session;
      continue;
    }
    session->on_end(Outcome{**session->status, take_text(*session->out), take_text(*session->err)});
    session = sessions_.erase(session);
  }
}

}  // namespace podwave::emulator::shell
