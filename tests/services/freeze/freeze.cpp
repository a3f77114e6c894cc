// Preloaded, it stops the process just before it sends a POST that holds the text in the file $FREEZE_BEFORE, which it
// removes. That is after every check that podwave can make.
#include <array>
#include <csignal>
#include <cstdlib>
#include <string_view>

#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

namespace {

void freeze_if_asked(std::string_view request) {
  const char* name = std::getenv("FREEZE_BEFORE");
  const int file = name != nullptr && request.starts_with("POST ") ? open(name, O_RDONLY | O_CLOEXEC) : -1;
  if (file < 0) return;
  std::array<char, 256> text{};
  const bool has_text = read(file, text.data(), text.size() - 1) > 0;
  close(file);
  if (has_text && request.find(text.data()) != std::string_view::npos && unlink(name) == 0) raise(SIGSTOP);
}

}  // namespace

extern "C" int SSL_write(void* connection, const void* bytes, int size) {
  static const auto real = reinterpret_cast<decltype(&SSL_write)>(dlsym(RTLD_NEXT, "SSL_write"));
  freeze_if_asked({static_cast<const char*>(bytes), static_cast<std::size_t>(size)});
  return real(connection, bytes, size);
}
