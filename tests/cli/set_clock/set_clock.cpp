// Preloaded, it shifts the time of day by the seconds in the file $CLOCK_SHIFT, as setting the host's clock would.
// libfaketime does the same, but not beside jemalloc.
#include <array>
#include <cstdlib>
#include <ctime>

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace {

long shift() {
  std::array<char, 32> text{};
  const char* name = std::getenv("CLOCK_SHIFT");
  const int file = name != nullptr ? open(name, O_RDONLY | O_CLOEXEC) : -1;
  if (file < 0) return 0;
  const bool has_text = read(file, text.data(), text.size() - 1) > 0;
  close(file);
  return has_text ? std::strtol(text.data(), nullptr, 10) : 0;
}

}  // namespace

extern "C" int clock_gettime(clockid_t clock, timespec* time) noexcept {
  const auto result = static_cast<int>(syscall(SYS_clock_gettime, clock, time));
  if (result == 0 && clock == CLOCK_REALTIME) time->tv_sec += shift();
  return result;
}
