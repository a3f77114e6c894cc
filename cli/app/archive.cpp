#include "cli/app/archive.hpp"

#include <cerrno>
#include <cstring>
#include <memory>
#include <system_error>

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "plans/base/error.hpp"
#include "plans/base/files.hpp"

namespace podwave::cli {
namespace {

constexpr mode_t owner_only = 0600;

void pack(int descriptor, const std::string& folder, const Files& files, Instant made) {
  const std::unique_ptr<archive, decltype(&archive_write_free)> writer{archive_write_new(), archive_write_free};
  const auto check = [&](la_ssize_t result) {
    if (result >= 0) return;
    const int cause = archive_errno(writer.get());
    throw std::system_error{cause > 0 ? cause : EIO, std::generic_category()};
  };
  check(archive_write_add_filter_gzip(writer.get()));
  check(archive_write_set_format_gnutar(writer.get()));
  check(archive_write_open_fd(writer.get(), descriptor));
  for (const auto& [name, content] : files) {
    const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry{archive_entry_new(), archive_entry_free};
    archive_entry_copy_pathname(entry.get(), fmt::format("{}/{}", folder, name).c_str());
    archive_entry_set_mode(entry.get(), AE_IFREG | owner_only);
    archive_entry_set_size(entry.get(), static_cast<la_int64_t>(content.size()));
    archive_entry_set_mtime(entry.get(), std::chrono::floor<std::chrono::seconds>(made).time_since_epoch().count(), 0);
    check(archive_write_header(writer.get(), entry.get()));
    check(archive_write_data(writer.get(), content.data(), content.size()));
  }
  check(archive_write_close(writer.get()));
  if (fsync(descriptor) != 0) throw std::system_error{errno, std::generic_category()};
}

}  // namespace

void require_new_file(const std::filesystem::path& file) {
  std::error_code ignored;  // creating the file reports the cause
  if (std::filesystem::exists(std::filesystem::symlink_status(file, ignored))) {
    throw InputError{fmt::format("{} is already there; name another file with -o", file.string())};
  }
  if (file.has_parent_path() && !std::filesystem::is_directory(file.parent_path(), ignored)) {
    throw InputError{fmt::format("there is no folder {}", file.parent_path().string())};
  }
}

void write_archive(const std::filesystem::path& file, const std::string& folder, const Files& files, Instant made) {
  const Descriptor sink{open(file.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, owner_only)};
  if (!sink.is_open()) throw InputError{fmt::format("cannot create {}: {}", file.string(), std::strerror(errno))};
  try {
    pack(sink.get(), folder, files, made);
  } catch (const std::system_error& error) {
    unlink(file.c_str());
    throw std::system_error{error.code(), "cannot write " + file.string()};
  }
}

}  // namespace podwave::cli
