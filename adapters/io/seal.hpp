#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

// A file at .../sha256/DIGEST/NAME is sealed: whoever hands its bytes on holds them to that digest.
namespace podwave::io {

inline constexpr std::string_view sealed_folder = "sha256";

bool is_digest(std::string_view text);
/// Empty unless the path is a sealed one.
std::optional<std::string> digest_in(const std::filesystem::path& file);

/// Holds an open file to a digest. A process hashes a file once, and again whenever the kernel says that it has
/// changed.
class Seal {
 public:
  /// A file's identity, and what every write to it changes.
  struct Stamp {
    std::uint64_t device = 0;
    std::uint64_t inode = 0;
    std::uint64_t size = 0;
    /// The change time, in nanoseconds. Unlike the modification time, no call can set it back.
    std::int64_t changed = 0;

    auto operator<=>(const Stamp&) const = default;
  };

  Seal(int descriptor, std::string digest) : descriptor_(descriptor), digest_(std::move(digest)) {}

  /// Returns why the file does not have the digest, if so. One whose hashing is stopped does not pass.
  [[nodiscard]] std::optional<std::string> verify(const std::stop_token& stop = {});
  /// Whether it is as it was when it last passed. If so, all that was read since is of the verified bytes.
  [[nodiscard]] bool holds() const;
  /// Of a file that has passed.
  [[nodiscard]] std::uint64_t size() const { return passed_.value_or(Stamp{}).size; }

 private:
  int descriptor_;
  std::string digest_;
  std::optional<Stamp> passed_;
};

/// Empty for anything but a plain file.
std::optional<Seal::Stamp> stamp_of(const std::filesystem::path& file);
/// Whether it is sealed, and no thread has hashed it as it is now.
bool needs_hashing(const std::filesystem::path& file);

/// Why the file cannot be read or does not have the digest, if so.
std::optional<std::string> find_damage(const std::filesystem::path& file, const std::string& digest,
                                       const std::stop_token& stop = {});
/// The same for a sealed file, as `describe_broken_seal` tells it. Any other file passes.
std::optional<std::string> find_broken_seal(const std::filesystem::path& file);
/// What an operator is told of a sealed file that is found damaged during a rollout.
std::string describe_broken_seal(const std::filesystem::path& file, std::string_view damage);

}  // namespace podwave::io
