#pragma once

#include <cstdint>
#include <functional>

#include "plans/release.hpp"

namespace podwave {

using TakePiece = std::function<void(std::string_view)>;
/// Hands a URL's bytes over in pieces, or throws InputError with the cause.
using FetchUrl = std::function<void(const std::string& url, const TakePiece& take)>;

bool is_url(std::string_view origin);
/// Without a URL's query, which may be a secret.
std::string shown_origin(const std::string& origin);

/// What a cache holds for one digest.
struct CacheEntry {
  std::string sha256;
  /// Empty if there is only what a killed copy left.
  std::vector<std::string> names;
  std::uintmax_t bytes = 0;
  /// When a command last made sure of it.
  std::filesystem::file_time_type used;
};

struct CacheLimits {
  /// A reply need not say how long it is, nor ever end.
  std::uintmax_t largest_image = std::uintmax_t{32} << 30;
  /// Left free, since the site's database may be on the same disk.
  std::uintmax_t spare_room = std::uintmax_t{64} << 20;
};

/// Read-only copies of images, as FOLDER/sha256/DIGEST/NAME, which the transports hold to that digest.
/// Any number of processes may use one at once.
class ImageCache {
 public:
  ImageCache(std::filesystem::path folder, FetchUrl fetch, CacheLimits limits = {})
      : folder_(std::move(folder)), fetch_(std::move(fetch)), limits_(limits) {}

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  /// Where its copy belongs.
  [[nodiscard]] std::filesystem::path path_of(const Image& image) const;

  enum class Outcome { was_there, copied, repaired };
  /// Makes sure of a good copy at `image.file`, a path in this cache or in one that the site had before. It is made
  /// from `other_copy` if that is good, and else from the origin. Throws InputError if the bytes cannot be had, and
  /// std::system_error if they cannot be stored.
  Outcome secure(const Image& image, const std::filesystem::path& other_copy = {}) const;
  using Read = std::function<void(const TakePiece&)>;
  /// The same, from a source of the caller's own, which errors call `name`.
  Outcome secure_from(const Image& image, const std::string& name, const Read& read) const;

  /// In the order of their digests.
  [[nodiscard]] std::vector<CacheEntry> entries() const;
  /// False if it has been used since `entry` was read, and so stays.
  [[nodiscard]] bool remove(const CacheEntry& entry) const;

 private:
  Outcome secure_by(const Image& image, const std::function<void()>& make_copy) const;
  void read_source(const std::string& source, const TakePiece& take) const;
  void copy(const Image& image, const std::string& source, const Read& read) const;

  std::filesystem::path folder_;
  FetchUrl fetch_;
  CacheLimits limits_;
};

}  // namespace podwave
