#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace podwave {

/// These throw InputError, naming the file and the cause, if it cannot be read or is too large.
void read_in_pieces(const std::filesystem::path& file, const std::function<void(std::string_view)>& take);
std::string read_file(const std::filesystem::path& file, std::size_t limit = std::size_t{256} << 20);

enum class Access { everyone, owner_only };

/// Replaces the file whole or not at all, and makes its folder if that is missing.
void write_file(const std::filesystem::path& file, std::string_view content, Access access = Access::everyone);

/// A new private folder that is removed with all that it holds.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

/// Closes a file descriptor at the end of its scope.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  ~Descriptor();
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  [[nodiscard]] int get() const { return number_; }
  [[nodiscard]] bool is_open() const { return number_ >= 0; }

 private:
  int number_;
};

}  // namespace podwave
