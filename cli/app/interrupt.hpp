#pragma once

namespace podwave::cli {

/// From here on, Ctrl-C and SIGTERM end the program at once with exit code 130, and a closed pipe does not.
void handle_signals();

/// In its scope the first such signal only asks to stop; a second still ends the program.
class GentleInterrupt {
 public:
  GentleInterrupt();
  ~GentleInterrupt();
  GentleInterrupt(const GentleInterrupt&) = delete;
  GentleInterrupt& operator=(const GentleInterrupt&) = delete;

  [[nodiscard]] bool was_asked() const;
};

}  // namespace podwave::cli
