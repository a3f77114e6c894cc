#include "db/campus/process_mark.hpp"

#include <array>
#include <csignal>
#include <filesystem>
#include <fstream>

#include <fmt/core.h>
#include <unistd.h>

#include "plans/base/text.hpp"

namespace podwave::db {
namespace {

std::string first_line_of(const std::string& file) {
  std::string line;
  std::getline(std::ifstream{file}, line);
  return line;
}

struct Life {
  /// In ticks since the boot. Empty if the process cannot be seen.
  std::string start;
  bool has_ended = false;
};

Life life_of(std::int64_t pid) {
  constexpr std::size_t state = 1;
  constexpr std::size_t threads = 18;
  constexpr std::size_t start = 20;
  const std::string line = first_line_of(fmt::format("/proc/{}/stat", pid));
  // The program's name comes before the last bracket, and may hold anything.
  const auto fields = split(std::string_view{line}.substr(line.rfind(')') + 1), ' ');
  if (fields.size() <= start) return {};
  return {std::string{fields[start]}, fields[state] == "Z" && fields[threads] == "1"};
}

}  // namespace

ProcessMark ProcessMark::own() {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  std::error_code unknown;
  // A /proc of another namespace would show other processes under our numbers.
  const bool is_proc_ours = std::filesystem::read_symlink("/proc/self", unknown) == std::to_string(getpid());
  return {host.data(), getpid(),
          fmt::format("{} {} {} {}", first_line_of("/etc/machine-id"), first_line_of("/proc/sys/kernel/random/boot_id"),
                      is_proc_ours ? std::filesystem::read_symlink("/proc/self/ns/pid", unknown).string() : "",
                      life_of(getpid()).start)};
}

bool ProcessMark::has_outlived(const ProcessMark& other, bool has_its_lease_lapsed) const {
  enum Part { machine, boot, pid_space, start, count };
  const auto ours = split(mark, ' ');
  const auto theirs = split(other.mark, ' ');
  if (ours.size() != count || theirs.size() != count || ours[boot].empty() || theirs[boot].empty()) return false;
  const auto share = [&](Part part) { return !ours[part].empty() && ours[part] == theirs[part]; };
  // The host has been started again. Clones may share a name and an id, so one that still renews its lease lives.
  if (!share(boot)) return has_its_lease_lapsed && host == other.host && share(machine);
  if (!share(pid_space) || other.pid <= 0) return false;
  if (kill(static_cast<pid_t>(other.pid), 0) != 0 && errno == ESRCH) return true;
  const Life life = life_of(other.pid);
  return life.has_ended || (!life.start.empty() && life.start != theirs[start]);
}

}  // namespace podwave::db
