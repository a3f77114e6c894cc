#pragma once

#include <cstdint>

#include "plans/base/files.hpp"
#include "plans/base/hasher.hpp"

namespace podwave {

/// A file that is hashed while it is written, and is removed unless it is published. Throws std::system_error.
class Draft {
 public:
  /// No image's name begins so.
  static constexpr std::string_view name_prefix = ".draft-";

  /// It stops where the disk would have less than `spare_room` bytes free.
  Draft(std::filesystem::path destination, std::uintmax_t spare_room);
  ~Draft();
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  /// Zeros become holes, so a sparse file stays sparse.
  void add(std::string_view piece);
  [[nodiscard]] std::uintmax_t size() const { return size_; }
  /// Ends the writing, and returns the digest.
  std::string finish() { return hasher_.finish(); }
  /// Puts it at its destination in one step, read-only and on the disk.
  void publish();

 private:
  [[noreturn]] void fail(int cause) const;

  std::filesystem::path destination_;
  std::uintmax_t spare_room_;
  /// Empty once it is published.
  std::string path_;
  Descriptor file_;
  Hasher hasher_;
  std::uintmax_t size_ = 0;
};

}  // namespace podwave
