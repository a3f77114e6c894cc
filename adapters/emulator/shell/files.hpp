#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "plans/base/error.hpp"

namespace podwave::emulator::shell {

/// Keeps one copy of the many equal files that a fleet's hosts hold.
class TextPool {
 public:
  std::shared_ptr<std::string> share(const std::shared_ptr<std::string>& text);
  /// The SHA-256 of a text that `share` returned, which is worked out once.
  const std::string& digest_of(const std::shared_ptr<std::string>& text);

 private:
  std::unordered_map<std::string_view, std::shared_ptr<std::string>> texts_;
  /// The few images that go to all hosts are found here, by a comparison that costs less than their hash.
  std::vector<std::shared_ptr<std::string>> recent_large_;
  std::map<std::weak_ptr<std::string>, std::string, std::owner_less<>> digests_;
  std::size_t sweep_at_ = 1024;
};

/// A file or a folder. Its owner is root or the host's one user.
struct File {
  bool is_folder = false;
  bool is_roots = false;
  bool is_pooled = false;
  std::uint16_t mode = 0644;
  /// Of an upload only the head is kept.
  std::uint64_t bytes_left_out = 0;
  /// Gives the SHA-256 of the whole, if some was left out.
  std::function<std::string()> digest;
  std::shared_ptr<std::string> content;
  /// Alive while a process holds the file's `flock`.
  std::weak_ptr<void> lock;

  [[nodiscard]] std::string_view text() const { return content ? std::string_view(*content) : std::string_view(); }
  [[nodiscard]] std::uint64_t size() const { return text().size() + bytes_left_out; }
  void append(std::string_view more);
};

/// Why a file cannot be used, in the C library's words.
using FileError = std::string_view;
using Opened = Result<std::shared_ptr<File>, FileError>;

/// One host's file system. Paths are absolute and normal; `root` tells who asks.
class Files {
 public:
  /// Besides the usual folders, those in `open_folders` exist and can be written by anyone.
  explicit Files(std::span<const std::string_view> open_folders) : open_folders_(open_folders) {}

  [[nodiscard]] Opened find(const std::string& path, bool root) const;
  [[nodiscard]] std::optional<FileError> check_write(const std::string& path, bool root) const;
  /// Makes the file if it is missing.
  Opened open_for_writing(const std::string& path, bool root, bool keep_content);
  std::optional<FileError> make_folder(const std::string& path, bool root, std::uint16_t mode);
  std::optional<FileError> move(const std::string& from, const std::string& to, bool root);
  /// With all that is under it.
  std::optional<FileError> remove(const std::string& path, bool root);
  [[nodiscard]] std::vector<std::string> names_in(const std::string& folder) const;
  [[nodiscard]] std::uint64_t bytes_used() const;

  void lose_volatile_files();
  void pool_closed_files(TextPool& pool);

 private:
  /// Null if it is missing.
  [[nodiscard]] const std::shared_ptr<File>& lookup(std::string_view path) const;
  [[nodiscard]] std::optional<FileError> check_folder_of(const std::string& path, bool root) const;
  [[nodiscard]] std::optional<FileError> check_unlink(const std::string& path, bool root) const;
  void erase_under(const std::string& folder);

  std::span<const std::string_view> open_folders_;
  std::map<std::string, std::shared_ptr<File>, std::less<>> entries_;
  /// Opened for writing, and not pooled since.
  std::vector<std::weak_ptr<File>> written_;
};

/// Resolves `.`, `..` and a relative path. Every command starts in the user's home, which is /home.
std::string absolute_path(std::string_view path);

}  // namespace podwave::emulator::shell
