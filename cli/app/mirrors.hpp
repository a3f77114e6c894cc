#pragma once

#include <chrono>

#include "cli/render/console.hpp"
#include "plans/fleet.hpp"
#include "plans/plan.hpp"

namespace podwave::cli {

/// What devices may be told to fetch from their pods' mirrors.
class MirrorFiles {
 public:
  explicit MirrorFiles(const Fleet& fleet) : fleet_(fleet) {}
  /// All that the plan may send, also by a change that a visit adopts.
  MirrorFiles(const Fleet& fleet, const Plan& plan);

  /// Passes by a target that the pod's devices never fetch.
  void add(const Plan& plan, const PlannedPod& pod, const Target& target);

  /// By `Image::file`, the images that would have to share a URL with other bytes.
  [[nodiscard]] std::set<std::filesystem::path> namesakes() const;

  /// Throws InputError if there are namesakes. Then it fetches the files, and throws DeviceTrouble if one is not the
  /// release's image. It only warns of one that it cannot get, or not within `patience` for all of them: only the
  /// devices may reach a mirror, and most never use it.
  void check(const Console& console, std::optional<std::chrono::seconds> patience = std::nullopt) const;

 private:
  /// By the digest, `Image::file`.
  using Claims = std::map<std::string, std::filesystem::path>;

  const Fleet& fleet_;
  /// By the mirror, and then by the URL.
  std::map<std::string, std::map<std::string, Claims>> mirrors_;
};

}  // namespace podwave::cli
