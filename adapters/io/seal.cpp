#include "adapters/io/seal.hpp"

#include <cerrno>
#include <chrono>
#include <cstring>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "plans/base/files.hpp"
#include "plans/base/hasher.hpp"
#include "plans/base/holes.hpp"

namespace podwave::io {
namespace {

using namespace std::chrono_literals;

constexpr std::int64_t nanoseconds_in_second = 1'000'000'000;
constexpr int most_hashings = 3;

/// What the process's threads have found. Wrong digests too, so that a damaged file is not hashed for every device.
class Digests {
 public:
  std::optional<std::string> find(const Seal::Stamp& stamp) {
    const std::lock_guard lock{mutex_};
    const auto found = known_.find(stamp);
    return found == known_.end() ? std::nullopt : std::optional{found->second};
  }
  void add(const Seal::Stamp& stamp, const std::string& digest) {
    const std::lock_guard lock{mutex_};
    known_.emplace(stamp, digest);
  }

 private:
  std::mutex mutex_;
  std::map<Seal::Stamp, std::string> known_;
};

Digests& digests() {
  static Digests all;
  return all;
}

std::optional<Seal::Stamp> stamp_in(const struct stat& facts) {
  if (!S_ISREG(facts.st_mode)) return std::nullopt;
  return Seal::Stamp{facts.st_dev, facts.st_ino, static_cast<std::uint64_t>(facts.st_size),
                     facts.st_ctim.tv_sec * nanoseconds_in_second + facts.st_ctim.tv_nsec};
}

std::optional<Seal::Stamp> stamp_of_open(int descriptor) {
  struct stat facts {};
  return fstat(descriptor, &facts) == 0 ? stamp_in(facts) : std::nullopt;
}

/// File times move in ticks, so a second write within the tick of the last would leave the stamp as it is.
void outwait_tick(const Seal::Stamp& stamp) {
  const std::chrono::nanoseconds tick = stamp.changed % nanoseconds_in_second == 0 ? 2s : 20ms;
  const auto age = std::chrono::system_clock::now().time_since_epoch() - std::chrono::nanoseconds{stamp.changed};
  if (age < tick) std::this_thread::sleep_for(tick);
}

/// Empty, with `errno` set, if it cannot be read.
std::optional<std::string> hash(int descriptor, std::uint64_t size, const std::stop_token& stop) {
  Hasher hasher;
  std::vector<char> buffer(std::size_t{1} << 18);
  for (std::uint64_t position = 0; position < size;) {
    if (stop.stop_requested()) {
      errno = ECANCELED;
      return std::nullopt;
    }
    const ssize_t count = read_at(descriptor, buffer, position);
    if (count < 0) return std::nullopt;
    if (count == 0) break;
    hasher.add({buffer.data(), static_cast<std::size_t>(count)});
    position += static_cast<std::uint64_t>(count);
  }
  return hasher.finish();
}

}  // namespace

bool is_digest(std::string_view text) {
  return text.size() == 64 && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

std::optional<std::string> digest_in(const std::filesystem::path& file) {
  const std::filesystem::path folder = file.parent_path();
  std::string digest = folder.filename().string();
  if (!is_digest(digest) || folder.parent_path().filename() != sealed_folder) return std::nullopt;
  return digest;
}

std::optional<std::string> Seal::verify(const std::stop_token& stop) {
  passed_.reset();
  for (int hashings = 0; hashings < most_hashings; ++hashings) {
    const std::optional<Stamp> stamp = stamp_of_open(descriptor_);
    if (!stamp) return "it is not a plain file";
    std::optional<std::string> found = digests().find(*stamp);
    if (!found) {
      outwait_tick(*stamp);
      found = hash(descriptor_, stamp->size, stop);
      if (!found) return std::strerror(errno);
      if (stamp_of_open(descriptor_) != stamp) continue;
      digests().add(*stamp, *found);
    }
    if (found != digest_) return fmt::format("expected sha256 {}, found {}", digest_, *found);
    passed_ = stamp;
    return std::nullopt;
  }
  return "it keeps changing";
}

bool Seal::holds() const {
  return passed_ && stamp_of_open(descriptor_) == passed_;
}

std::optional<Seal::Stamp> stamp_of(const std::filesystem::path& file) {
  struct stat facts {};
  return stat(file.c_str(), &facts) == 0 ? stamp_in(facts) : std::nullopt;
}

bool needs_hashing(const std::filesystem::path& file) {
  const std::optional<Seal::Stamp> stamp = digest_in(file) ? stamp_of(file) : std::nullopt;
  return stamp && !digests().find(*stamp);
}

std::optional<std::string> find_damage(const std::filesystem::path& file, const std::string& digest,
                                       const std::stop_token& stop) {
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  const Descriptor opened{open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
  if (!opened.is_open()) return std::strerror(errno);
  return Seal{opened.get(), digest}.verify(stop);
}

std::optional<std::string> find_broken_seal(const std::filesystem::path& file) {
  const std::optional<std::string> digest = digest_in(file);
  const std::optional<std::string> damage = digest ? find_damage(file, *digest) : std::nullopt;
  if (!damage) return std::nullopt;
  return describe_broken_seal(file, *damage);
}

std::string describe_broken_seal(const std::filesystem::path& file, std::string_view damage) {
  return fmt::format("the cached copy of {} is damaged ({}); `podwave images verify` restores it",
                     file.filename().string(), damage);
}

}  // namespace podwave::io
