#include "plans/package/fit.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "plans/base/text.hpp"

namespace podwave::pldm {
namespace {

/// One inventory entry, and what the target wants of it.
struct Demand {
  const Expectation* expectation = nullptr;
  Part part;
  std::string running;

  [[nodiscard]] bool wants(const auto& is_it) const { return std::ranges::any_of(expectation->versions, is_it); }
  [[nodiscard]] bool must_move() const {
    return !wants([&](const std::string& version) { return same_version(version, running); });
  }
  [[nodiscard]] std::string wanted() const { return join(expectation->versions, " or "); }
};

std::vector<Demand> demands_of(const Target& target, const Observation& seen) {
  std::vector<Demand> demands;
  for (const Expectation& expectation : target.expect) {
    const auto entries = entries_matching(expectation.pattern, seen.inventory);
    if (entries.empty()) demands.push_back({&expectation, {expectation.pattern, seen}, ""});
    for (const auto* entry : entries)
      demands.push_back({&expectation, {entry->first, seen}, entry->second.value_or("")});
  }
  return demands;
}

void add_once(std::vector<std::string>& texts, std::string text) {
  if (std::ranges::count(texts, text) == 0) texts.push_back(std::move(text));
}

bool is_mentioned(const Demand& demand, const Contents& contents) {
  return demand.wants([&](const std::string& version) { return contents.mentions(version, demand.part); });
}

/// Whether its image would have been recognised, if the package had one.
bool would_be_found(const Part& part, const Contents& contents) {
  if (part.kind.is_passenger()) return false;
  const auto is_clear = [](const HeldImage& image) {
    return image.kind.is_well_known() || image.kind.is_root_of_trust();
  };
  return part.identifier || (part.kind.is_well_known() && std::ranges::all_of(contents.images(), is_clear));
}

bool matches_nothing(const std::vector<Demand>& demands, const Contents& contents) {
  bool has_evidence = false;
  for (const Demand& demand : demands) {
    if (demand.part.kind.is_root_of_trust()) continue;
    if (!contents.images_for(demand.part).empty() || is_mentioned(demand, contents)) return false;
    has_evidence = has_evidence || (demand.must_move() && would_be_found(demand.part, contents));
  }
  return has_evidence;
}

void judge_versions(const Demand& demand, const std::vector<std::string>& held, Fit& fit) {
  const std::string& pattern = demand.expectation->pattern;
  const bool agrees = demand.wants([&](const std::string& wanted) {
    return std::ranges::any_of(held, [&](const std::string& version) { return may_report(version, wanted); });
  });
  if (!agrees) {
    add_once(demand.part.kind.spells_freely() ? fit.doubts : fit.errors,
             fmt::format("holds {} for {}, but the release expects {}", join(held, " and "), pattern, demand.wanted()));
  } else if (!demand.wants([&](const std::string& wanted) { return !has_tag_beyond(demand.running, wanted); })) {
    add_once(fit.doubts, fmt::format("holds {}, but {} reports versions such as {}: the release must spell it as the "
                                     "device will",
                                     join(held, " and "), pattern, demand.running));
  }
}

void judge_demand(const Demand& demand, const Contents& contents, Fit& fit) {
  const auto held = versions_of(contents.images_for(demand.part));
  if (!held.empty()) return judge_versions(demand, held, fit);
  if (!demand.must_move() || is_mentioned(demand, contents)) return;
  const std::string& pattern = demand.expectation->pattern;
  if (would_be_found(demand.part, contents)) {
    add_once(fit.errors, fmt::format("has no image for {}, which the release takes to {}", pattern, demand.wanted()));
  } else {
    add_once(fit.doubts, fmt::format("does not show whether it takes {} to {}", pattern, demand.wanted()));
  }
}

Fit judge_flaw(const Flaw& flaw, const Image& image, const std::vector<Demand>& demands) {
  if (flaw.kind != Flaw::Kind::not_a_package) return {.errors = {flaw.reason}};
  const std::string extension = lower_case(image.file.extension().string());
  if (extension != ".fwpkg" && extension != ".pldm") return {};
  // HPE's archives are named .fwpkg too.
  if (std::ranges::any_of(demands, [](const Demand& demand) { return demand.part.identifier.has_value(); }))
    return {.errors = {flaw.reason}};
  return {.doubts = {"is not a PLDM package, so only its digest was checked"}};
}

}  // namespace

Fit judge_fit(const Result<Package, Flaw>& read, const Target& target, const Profile& profile,
              const Observation& seen) {
  const std::vector<Demand> demands = demands_of(target, seen);
  if (!read) return judge_flaw(read.error(), target.image.value(), demands);
  const Contents contents{*read};
  if (const auto board = contents.other_board(profile, profile.component(target.component)->role))
    return {.errors = {fmt::format("matches no device: it is {}, for {}", read->version, *board)}};
  if (matches_nothing(demands, contents)) {
    std::vector<std::string> patterns;
    for (const Expectation& expectation : target.expect) add_once(patterns, expectation.pattern);
    return {.errors = {fmt::format("matches no device: it has no image for {}, and holds {}", join(patterns, " or "),
                                   contents.summary())}};
  }
  Fit fit;
  for (const Demand& demand : demands) judge_demand(demand, contents, fit);
  return fit;
}

}  // namespace podwave::pldm
