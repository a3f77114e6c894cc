#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string_view>

#include "adapters/io/fault.hpp"
#include "adapters/io/seal.hpp"
#include "plans/base/files.hpp"

namespace podwave::io {

/// A file that is being sent. Its size is fixed when it is opened, because the peer is told it first.
/// Of a sealed file it gives only verified bytes, so an upload of any others falls short of that size.
class SourceFile {
 public:
  explicit SourceFile(std::filesystem::path path);

  /// Set once the file could not be opened or read.
  [[nodiscard]] const std::optional<Fault>& fault() const { return fault_; }
  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] std::uint64_t position() const { return position_; }
  [[nodiscard]] bool at_end() const { return position_ == size_; }

  /// Returns how many bytes were read: none at the end, or after a fault.
  std::size_t read(std::span<char> buffer);

 private:
  void fail(std::string_view cause);
  void verify();

  std::filesystem::path path_;
  Descriptor file_;
  std::optional<Seal> seal_;
  std::uint64_t size_ = 0;
  std::uint64_t position_ = 0;
  std::optional<Fault> fault_;
};

}  // namespace podwave::io
