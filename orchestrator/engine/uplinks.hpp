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

  explicit Uplinks(const Fleet& fleet) : fleet_(fleet) { lay_paths({}); }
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
  /// The site's uplink, or that of one value of a label. In bits per second.
  struct Link {
    double limit = 0;
    double in_use = 0;
  };
  struct Claim {
    PodId pod;
    Bandwidth rate;
  };
  /// The links that some pods are behind. Each has its own queue, so that a full building holds up no other.
  struct Path {
    std::vector<std::size_t> links;
    /// Those that are under jobs come last.
    std::map<std::pair<bool, Upload>, Claim> waiting;
  };

  void lay_paths(const std::map<std::string, double>& limits);
  [[nodiscard]] bool fits(const Claim& claim) const;
  void book(const Claim& claim, double sign);

  const Fleet& fleet_;
  std::vector<Link> links_;
  std::vector<Path> paths_;
  /// By pod, a position in `paths_`.
  std::vector<std::size_t> path_of_;
  std::map<Upload, Claim> granted_;
  std::map<Upload, Instant> lingering_;
  /// Nothing has been asked for or released since nothing fitted.
  bool is_settled_ = false;
};

}  // namespace podwave
