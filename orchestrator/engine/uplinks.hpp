#pragma once

#include <map>
#include <span>

#include "plans/fleet.hpp"
#include "plans/policy.hpp"

namespace podwave {

/// Shares the site's upload bandwidth, and each building's, among steps. Drained pods go first, then the oldest visit.
class Uplinks {
 public:
  struct Upload {
    VisitId visit;
    StepId step;

    auto operator<=>(const Upload&) const = default;
  };

  explicit Uplinks(const Fleet& fleet) : fleet_(fleet) {}
  /// The strictest of these holds for all.
  void obey(std::span<const Policy* const> policies);

  /// What an upload to the pod is held to. Empty if no limit applies, and then nothing need be asked.
  [[nodiscard]] std::optional<Bandwidth> rate_for(PodId pod, Bandwidth wanted) const;
  [[nodiscard]] bool is_granted(Upload upload) const { return granted_.contains(upload); }
  void ask(Upload upload, PodId pod, Bandwidth rate, bool is_under_jobs);
  /// For an upload that is under way already.
  void grant(Upload upload, PodId pod, Bandwidth rate);
  /// Grants the first upload that has been asked for and fits.
  std::optional<Upload> grant_next();
  void release(Upload upload);
  /// For an upload that goes on although its action was cancelled.
  void release_at(Upload upload, Instant when);
  void release_due(Instant now);
  [[nodiscard]] std::optional<Instant> next_release() const;

 private:
  /// An empty label stands for the whole site.
  using Path = std::vector<Label>;
  struct Claim {
    PodId pod;
    Bandwidth rate;
  };

  [[nodiscard]] Path path_to(PodId pod) const;
  void book(const Claim& claim, double sign);

  const Fleet& fleet_;
  /// By label key.
  std::map<std::string, Bandwidth> limits_;
  std::map<Label, double> in_use_;
  std::map<Upload, Claim> granted_;
  std::map<Upload, Instant> lingering_;
  /// A queue for each path, so that a full building holds up no other.
  std::map<Path, std::map<std::pair<bool, Upload>, Claim>> waiting_;
};

}  // namespace podwave
