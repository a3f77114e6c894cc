#include "plans/spelling.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include <fmt/core.h>

#include "plans/base/text.hpp"

namespace podwave {
namespace {

/// Counts letters added, dropped, replaced or swapped with a neighbour.
std::size_t edit_distance(std::string_view left, std::string_view right) {
  std::vector<std::size_t> row(right.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  std::vector<std::size_t> two_above = row;
  for (std::size_t i = 1; i <= left.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= right.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (left[i - 1] == right[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && left[i - 1] == right[j - 2] && left[i - 2] == right[j - 1]) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

/// A shared group says nothing of likeness: `compute.nic` is no slip for `compute.bmc`.
std::size_t slips_allowed(std::string_view word, std::string_view candidate) {
  const auto dot = word.find('.');
  if (dot != std::string_view::npos && candidate.starts_with(word.substr(0, dot + 1))) word.remove_prefix(dot + 1);
  return word.size() < 3 ? 0 : word.size() < 6 ? 1 : 2;
}

}  // namespace

std::optional<std::string_view> nearest(std::string_view word, std::span<const std::string_view> candidates) {
  const std::string lowered = lower_case(word);
  std::optional<std::string_view> best;
  std::size_t best_distance = 0;
  for (const std::string_view candidate : candidates) {
    const std::size_t allowed = slips_allowed(word, candidate);
    if (word.size() > candidate.size() + allowed || candidate.size() > word.size() + allowed) continue;
    const std::size_t distance = edit_distance(lowered, lower_case(candidate));
    if (distance <= allowed && (!best || distance < best_distance)) {
      best = candidate;
      best_distance = distance;
    }
  }
  return best;
}

std::string suggest(std::string_view word, std::span<const std::string_view> candidates) {
  constexpr std::size_t most_listed = 20;
  if (const auto meant = nearest(word, candidates)) return fmt::format("did you mean `{}`?", *meant);
  if (candidates.empty()) return "there are none";
  std::string listed = "expected ";
  for (std::size_t index = 0; index < candidates.size(); ++index) {
    if (index == most_listed) return fmt::format("{} or {} more", listed, with_commas(candidates.size() - index));
    if (index > 0) listed += index + 1 == candidates.size() ? " or " : ", ";
    listed += fmt::format("`{}`", candidates[index]);
  }
  return listed;
}

}  // namespace podwave
