#include "cli/app/interrupt.hpp"

#include <csignal>
#include <cstdlib>

#include "cli/exit_code.hpp"

namespace podwave::cli {
namespace {

volatile std::sig_atomic_t is_gentle = 0;
volatile std::sig_atomic_t was_signalled = 0;

void on_signal(int /*number*/) {
  if (is_gentle == 0 || was_signalled != 0) std::_Exit(static_cast<int>(ExitCode::interrupted));
  was_signalled = 1;
}

}  // namespace

void handle_signals() {
  std::signal(SIGINT, on_signal);
  std::signal(SIGTERM, on_signal);
  // So that the write fails, and is dealt with.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

GentleInterrupt::GentleInterrupt() {
  is_gentle = 1;
}

GentleInterrupt::~GentleInterrupt() {
  is_gentle = 0;
}

bool GentleInterrupt::was_asked() const {
  return was_signalled != 0;
}

}  // namespace podwave::cli
