#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <sys/types.h>

#include "plans/base/files.hpp"

namespace podwave::test {

struct Finished {
  /// The exit code, or 128 plus the signal.
  int status = 0;
  std::string out;
  std::string err;
};

/// A program running in the background, with its output kept in files. It is killed at the end of its scope.
class Process {
 public:
  /// Its input is `input_file`, which may be a terminal.
  explicit Process(const std::vector<std::string>& words, const std::filesystem::path& input_file = "/dev/null");
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  void signal(int number) const;
  bool is_running();
  Finished wait();
  /// Waits until either stream holds `text`. Throws, with the output, if the program ends without it.
  void await(std::string_view text);
  [[nodiscard]] std::string out() const { return read_file(folder_ / "out"); }
  [[nodiscard]] std::string err() const { return read_file(folder_ / "err"); }
  [[nodiscard]] pid_t id() const { return id_; }

 private:
  void reap(int flags);

  ScratchFolder folder_;
  pid_t id_ = 0;
  std::optional<int> status_;
};

/// Asks until `condition` holds. Throws after ten minutes, which only a fault takes.
void eventually(std::string_view what, const std::function<bool()>& condition);

}  // namespace podwave::test
