#include "plans/loader/release_merge.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "plans/base/text.hpp"
#include "plans/loader/release_names.hpp"
#include "plans/target_differences.hpp"
#include "plans/variants.hpp"

namespace podwave::loader {
namespace {

/// What each of two files says, where they cannot both be followed.
struct Dispute {
  std::string earlier;
  std::string later;
  std::string_view advice = "make them agree, or keep it in one of them";
};

std::string statement(const TargetDifference& difference, const std::optional<std::string>& value) {
  using Aspect = TargetDifference::Aspect;
  const std::string& subject = difference.subject;
  if (difference.aspect == Aspect::version)
    return value ? fmt::format("{} for {}", *value, subject) : fmt::format("no version for {}", subject);
  if (difference.aspect == Aspect::package)
    return value ? fmt::format("package {}={}", subject, *value) : fmt::format("no package {}", subject);
  if (difference.aspect == Aspect::method) return fmt::format("method {}", value.value_or("packages"));
  return value ? fmt::format("sha256 {}", *value) : "no image";
}

std::optional<Dispute> dispute_over_content(const Target& earlier, const Target& later) {
  std::vector<std::string> one;
  std::vector<std::string> other;
  for (const TargetDifference& difference : differences(earlier, later)) {
    // Of course another version has another digest.
    const bool is_implied = difference.aspect == TargetDifference::Aspect::sha256 && !one.empty();
    if (!difference.changes_result() || is_implied) continue;
    one.push_back(statement(difference, difference.before));
    other.push_back(statement(difference, difference.after));
  }
  if (one.empty()) return std::nullopt;
  const std::string variant = later.match.empty() ? "" : fmt::format(" ({})", describe_match(later.match));
  return Dispute{join(one) + variant, join(other) + variant};
}

std::string scope_of(const Target& target) {
  const std::string versions = join(target.wanted_versions());
  if (target.match.empty()) return fmt::format("{} for every device", versions);
  return fmt::format("{} for the variant ({})", versions, describe_match(target.match));
}

std::optional<Dispute> dispute_over_scope(const Target& earlier, const Target& later) {
  if (variants_can_overlap(earlier, later)) {
    return Dispute{scope_of(earlier), scope_of(later),
                   "one device could fit both, so give each a `match` that the other's devices cannot fit"};
  }
  if (earlier.match.contains(psid_key) == later.match.contains(psid_key)) return std::nullopt;
  return Dispute{scope_of(earlier), scope_of(later), "either every variant of a component has a `psid`, or none"};
}

bool has_variant(std::span<const Target> targets, const Target& wanted) {
  return std::ranges::any_of(targets, [&](const Target& target) { return is_same_variant(target, wanted); });
}

std::optional<Dispute> find_dispute(std::span<const Target> earlier, std::span<const Target> later) {
  for (const Target& one : earlier) {
    for (const Target& other : later) {
      if (one.platform != other.platform || one.component != other.component) return std::nullopt;
      const bool is_same = is_same_variant(one, other);
      // Two variants that one file has side by side are that file's own choice.
      if (!is_same && (has_variant(earlier, other) || has_variant(later, one))) continue;
      if (auto dispute = is_same ? dispute_over_content(one, other) : dispute_over_scope(one, other)) return dispute;
    }
  }
  return std::nullopt;
}

void report_first_dispute(std::span<const ReleaseEntry> earlier, const ReleaseEntry& later) {
  const auto place = [](const Value& entry) { return place_of(entry.source(), entry.node().key_at); };
  for (const ReleaseEntry& one : earlier) {
    const auto dispute = find_dispute(one.targets, later.targets);
    if (!dispute) continue;
    const Target& part = later.targets.front();
    later.entry.key_error(fmt::format("two releases disagree on {} of {}: {} has {}, but {} has {}; {}", part.component,
                                      part.platform, place(one.entry), dispute->earlier, place(later.entry),
                                      dispute->later, dispute->advice));
    return;
  }
}

}  // namespace

std::vector<Target> merge_components(std::span<const ReleaseEntry> components) {
  std::vector<Target> merged;
  for (std::size_t at = 0; at < components.size(); ++at) {
    report_first_dispute(components.first(at), components[at]);
    for (const Target& target : components[at].targets) {
      const auto twin = std::ranges::find_if(merged, [&](const Target& one) { return is_same_variant(one, target); });
      if (twin == merged.end()) {
        merged.push_back(target);
      } else if (target.downgrade) {
        twin->downgrade = true;
      }
    }
  }
  return merged;
}

}  // namespace podwave::loader
