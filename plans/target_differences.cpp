#include "plans/target_differences.hpp"

#include <algorithm>
#include <map>

#include "plans/base/text.hpp"

namespace podwave {
namespace {

using Aspect = TargetDifference::Aspect;
/// Any of these is right.
using Answers = std::vector<std::string>;
using Statements = std::map<std::pair<Aspect, std::string>, Answers>;

Statements statements_of(const Target& target) {
  Statements said;
  for (const Expectation& expectation : target.expect) {
    // The others only repeat its packages.
    if (!expectation.may_be_absent) said[{Aspect::version, expectation.pattern}] = expectation.versions;
  }
  for (const std::string& package : target.packages) {
    const std::size_t equals = package.find('=');
    said[{Aspect::package, package.substr(0, equals)}].push_back(package.substr(equals + 1));
  }
  if (target.is_external) said[{Aspect::method, ""}].emplace_back("external");
  if (target.image) {
    said[{Aspect::sha256, ""}].push_back(target.image->sha256);
    said[{Aspect::image, ""}].push_back(target.image->file.filename().string());
  }
  if (target.downgrade) said[{Aspect::downgrade, ""}].emplace_back("true");
  return said;
}

bool covers(const Answers& versions, const Answers& others) {
  return std::ranges::all_of(others, [&](const std::string& other) {
    return std::ranges::any_of(versions, [&](const std::string& version) { return same_version(version, other); });
  });
}

std::optional<std::string> written(const Answers& answers) {
  return answers.empty() ? std::nullopt : std::optional{join(answers, " or ")};
}

/// As a device is compared with it: case counts only in a PSID.
Traits compared_match(const Target& target) {
  Traits match = target.match;
  for (auto& [key, wanted] : match) {
    if (key != psid_key) wanted = lower_case(wanted);
  }
  return match;
}

}  // namespace

std::vector<TargetDifference> differences(const Target& before, const Target& after) {
  std::map<Statements::key_type, std::pair<Answers, Answers>> sides;
  for (auto& [topic, answers] : statements_of(before)) sides[topic].first = std::move(answers);
  for (auto& [topic, answers] : statements_of(after)) sides[topic].second = std::move(answers);

  std::vector<TargetDifference> found;
  for (const auto& [topic, answers] : sides) {
    const auto& [one, other] = answers;
    const bool is_same = topic.first == Aspect::version ? covers(one, other) && covers(other, one) : one == other;
    if (!is_same) found.push_back({topic.first, topic.second, written(one), written(other)});
  }
  return found;
}

bool is_same_variant(const Target& one, const Target& other) {
  return one.platform == other.platform && one.component == other.component &&
         compared_match(one) == compared_match(other);
}

bool variants_can_overlap(const Target& one, const Target& other) {
  const Traits theirs = compared_match(other);
  return std::ranges::all_of(compared_match(one), [&](const auto& wanted) {
    const auto also = theirs.find(wanted.first);
    return also == theirs.end() || patterns_can_overlap(wanted.second, also->second);
  });
}

bool patterns_can_overlap(std::string_view one, std::string_view other) {
  if (one.find('*') == std::string_view::npos) return matches_pattern(other, one);
  if (other.find('*') == std::string_view::npos) return matches_pattern(one, other);
  // Each one's stars can take in all that the other has between its own, so only the ends can clash.
  const auto head = [](std::string_view pattern) { return pattern.substr(0, pattern.find('*')); };
  const auto tail = [](std::string_view pattern) { return pattern.substr(pattern.rfind('*') + 1); };
  return (head(one).starts_with(head(other)) || head(other).starts_with(head(one))) &&
         (tail(one).ends_with(tail(other)) || tail(other).ends_with(tail(one)));
}

}  // namespace podwave
