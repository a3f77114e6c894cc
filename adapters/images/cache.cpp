#include "adapters/images/cache.hpp"

#include <algorithm>
#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "adapters/images/draft.hpp"
#include "adapters/images/receipts.hpp"
#include "adapters/io/seal.hpp"
#include "plans/base/error.hpp"
#include "plans/base/text.hpp"

namespace podwave {
namespace {

namespace fs = std::filesystem;

/// Makes one digest's folder and keeps other processes out of it. It removes the folder again if that stays empty.
class FolderLock {
 public:
  explicit FolderLock(fs::path folder) : folder_(std::move(folder)) {
    while (!take()) {
    }
  }
  ~FolderLock() { rmdir(folder_.c_str()); }
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

 private:
  /// False if whoever held it has removed the folder.
  bool take() {
    std::error_code cause;
    fs::create_directories(folder_, cause);
    if (cause) throw std::system_error{cause, "cannot make " + folder_.string()};
    const int descriptor = open(folder_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0 && errno == ENOENT) return false;
    held_.emplace(descriptor);
    struct stat locked {};
    if (descriptor < 0 || TEMP_FAILURE_RETRY(flock(descriptor, LOCK_EX)) != 0 || fstat(descriptor, &locked) != 0)
      throw std::system_error{errno, std::generic_category(), "cannot lock " + folder_.string()};
    struct stat named {};
    return stat(folder_.c_str(), &named) == 0 && named.st_ino == locked.st_ino;
  }

  fs::path folder_;
  std::optional<Descriptor> held_;
};

bool is_draft(const fs::path& file) {
  return file.filename().string().starts_with(Draft::name_prefix);
}

/// A cache that this user may only read is still good to send from.
void note_use(const fs::path& folder) {
  utimensat(AT_FDCWD, folder.c_str(), nullptr, 0);
}

CacheEntry read_entry(const fs::path& folder) {
  std::error_code vanished;
  CacheEntry entry{.sha256 = folder.filename().string(), .used = fs::last_write_time(folder, vanished)};
  for (const auto& file : fs::directory_iterator{folder, vanished}) {
    if (const std::uintmax_t size = file.file_size(vanished); !vanished) entry.bytes += size;
    if (!is_draft(file.path())) entry.names.push_back(file.path().filename().string());
  }
  std::ranges::sort(entry.names);
  return entry;
}

}  // namespace

bool is_url(std::string_view origin) {
  return equal_ignoring_case(origin.substr(0, 8), "https://");
}

std::string shown_origin(const std::string& origin) {
  return is_url(origin) ? origin.substr(0, origin.find('?')) : origin;
}

fs::path ImageCache::path_of(const Image& image) const {
  return folder_ / io::sealed_folder / image.sha256 / image.file.filename();
}

ImageCache::Outcome ImageCache::secure(const Image& image, const fs::path& other_copy) const {
  return secure_by(image, [&] {
    const bool has_other = !other_copy.empty() && !io::find_damage(other_copy, image.sha256);
    const std::string source = has_other ? other_copy.string() : image.origin;
    copy(image, source, [&](const TakePiece& take) { read_source(source, take); });
  });
}

ImageCache::Outcome ImageCache::secure_from(const Image& image, const std::string& name, const Read& read) const {
  return secure_by(image, [&] { copy(image, name, read); });
}

ImageCache::Outcome ImageCache::secure_by(const Image& image, const std::function<void()>& make_copy) const {
  if (io::digest_in(image.file) != image.sha256)
    throw InputError{fmt::format("{} is not in an image cache; plan again", image.file.string())};
  const fs::path folder = image.file.parent_path();
  // First, so that a prune which has not yet removed it will not.
  note_use(folder);
  if (!verify_copy(image.file)) return Outcome::was_there;
  const FolderLock lock{folder};
  if (!verify_copy(image.file)) return Outcome::was_there;

  const bool is_damaged = fs::exists(fs::symlink_status(image.file));
  for (const auto& file : fs::directory_iterator{folder}) {
    if (is_draft(file.path())) fs::remove(file.path());
  }
  if (const fs::path rule = folder.parent_path() / ".gitignore"; !fs::exists(rule)) write_file(rule, "*\n");
  try {
    make_copy();
  } catch (const InputError& failure) {
    if (!is_damaged) throw;
    throw InputError{fmt::format("{} is damaged, and {}", image.file.string(), failure.what())};
  }
  return is_damaged ? Outcome::repaired : Outcome::copied;
}

void ImageCache::read_source(const std::string& source, const TakePiece& take) const {
  if (is_url(source)) {
    fetch_(source, take);
  } else if (std::error_code told_below; fs::is_other(source, told_below)) {
    throw InputError{fmt::format("cannot read {}: it is not a plain file", source)};
  } else {
    read_in_pieces(source, take);
  }
}

void ImageCache::copy(const Image& image, const std::string& source, const Read& read) const {
  Draft draft{image.file, limits_.spare_room};
  const auto take = [&](std::string_view piece) {
    if (draft.size() + piece.size() > limits_.largest_image) {
      throw InputError{fmt::format("{} has more than {} bytes, which no image has", shown_origin(source),
                                   with_commas(limits_.largest_image))};
    }
    draft.add(piece);
  };
  read(take);
  if (const std::string found = draft.finish(); found != image.sha256) {
    throw InputError{fmt::format("{} is not the release's image: expected sha256 {}, found {}", shown_origin(source),
                                 image.sha256, found)};
  }
  draft.publish();
}

std::vector<CacheEntry> ImageCache::entries() const {
  std::vector<CacheEntry> found;
  if (!fs::exists(folder_ / io::sealed_folder)) return found;
  for (const auto& folder : fs::directory_iterator{folder_ / io::sealed_folder}) {
    if (io::is_digest(folder.path().filename().string()) && folder.is_directory() && !folder.is_symlink())
      found.push_back(read_entry(folder.path()));
  }
  std::ranges::sort(found, {}, &CacheEntry::sha256);
  return found;
}

bool ImageCache::remove(const CacheEntry& entry) const {
  const fs::path folder = folder_ / io::sealed_folder / entry.sha256;
  const FolderLock lock{folder};
  if (fs::last_write_time(folder) != entry.used) return false;
  for (const auto& file : fs::directory_iterator{folder}) fs::remove(file.path());
  remove_receipts(folder);
  return true;
}

}  // namespace podwave
