#include "plans/base/files.hpp"

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <system_error>
#include <vector>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "plans/base/error.hpp"
#include "plans/base/holes.hpp"

namespace podwave {
namespace {

bool write_all(int descriptor, std::string_view content) {
  while (!content.empty()) {
    const ssize_t written = write(descriptor, content.data(), content.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) content.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

}  // namespace

void read_in_pieces(const std::filesystem::path& file, const std::function<void(std::string_view)>& take) {
  const Descriptor source{open(file.c_str(), O_RDONLY | O_CLOEXEC)};
  if (!source.is_open()) throw InputError{fmt::format("cannot read {}: {}", file.string(), std::strerror(errno))};
  std::vector<char> buffer(std::size_t{1} << 16);
  struct stat facts {};
  const bool is_plain = fstat(source.get(), &facts) == 0 && S_ISREG(facts.st_mode);
  std::uint64_t position = 0;
  while (const ssize_t size =
             is_plain ? read_at(source.get(), buffer, position) : read(source.get(), buffer.data(), buffer.size())) {
    if (size > 0) {
      position += static_cast<std::uint64_t>(size);
      take({buffer.data(), static_cast<std::size_t>(size)});
    } else if (errno != EINTR) {
      throw InputError{fmt::format("cannot read {}: {}", file.string(), std::strerror(errno))};
    }
  }
}

std::string read_file(const std::filesystem::path& file, std::size_t limit) {
  const auto check_size = [&](std::uintmax_t size) {
    if (size > limit) throw InputError{fmt::format("{} is larger than {} bytes", file.string(), limit)};
  };
  std::string content;
  std::error_code is_no_plain_file;
  if (const auto size = file_size(file, is_no_plain_file); !is_no_plain_file) {
    check_size(size);
    content.reserve(size);
  }
  read_in_pieces(file, [&](std::string_view piece) {
    content += piece;
    check_size(content.size());
  });
  return content;
}

void write_file(const std::filesystem::path& file, std::string_view content, Access access) {
  std::error_code ignored;  // open() reports the cause
  std::filesystem::create_directories(file.parent_path(), ignored);
  const std::string draft = fmt::format("{}.{}.tmp", file.string(), gettid());
  const mode_t mode = access == Access::owner_only ? 0600 : 0666;
  const Descriptor sink{open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, mode)};
  if (!sink.is_open() || !write_all(sink.get(), content) || fsync(sink.get()) != 0 ||
      rename(draft.c_str(), file.c_str()) != 0) {
    const int cause = errno;
    unlink(draft.c_str());
    throw std::system_error{cause, std::generic_category(), "cannot write " + file.string()};
  }
  // The new name outlasts a power cut only once its folder is synced. Not every file system can do that.
  const Descriptor folder{open(file.has_parent_path() ? file.parent_path().c_str() : ".", O_RDONLY | O_CLOEXEC)};
  if (folder.is_open()) fsync(folder.get());
}

ScratchFolder::ScratchFolder() {
  std::string name = (std::filesystem::temp_directory_path() / "podwave-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) throw std::system_error{errno, std::generic_category(), "cannot make " + name};
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

Descriptor::~Descriptor() {
  if (is_open()) close(number_);
}

}  // namespace podwave
