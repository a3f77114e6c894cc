#include "orchestrator/engine/uplinks.hpp"

#include <algorithm>
#include <utility>

namespace podwave {

void Uplinks::obey(std::span<const Policy* const> policies) {
  std::map<std::string, double> limits;
  const auto tighten = [&](const std::string& key, Bandwidth limit) {
    double& held = limits.try_emplace(key, limit.bits_per_second).first->second;
    held = std::min(held, limit.bits_per_second);
  };
  for (const Policy* policy : policies) {
    if (policy->upload) tighten({}, *policy->upload);
    for (const auto& [key, limit] : policy->upload_per_label) tighten(key, limit);
  }
  const std::vector<Path> before = std::exchange(paths_, {});
  lay_paths(limits);
  for (const auto& [upload, claim] : granted_) book(claim, +1);
  for (const Path& path : before) {
    for (const auto& [turn, claim] : path.waiting)
      ask(turn.second, claim.pod, rate_for(claim.pod, claim.rate).value_or(claim.rate), turn.first);
  }
}

/// The limits are by label key, and the empty key is the site's.
void Uplinks::lay_paths(const std::map<std::string, double>& limits) {
  links_.clear();
  path_of_.clear();
  std::map<Label, std::size_t> known_links;
  std::map<std::vector<std::size_t>, std::size_t> known_paths;
  for (const Pod& pod : fleet_.pods()) {
    std::vector<std::size_t> links;
    const auto pass = [&](const Label& label) {
      const auto limit = limits.find(label.key);
      if (limit == limits.end()) return;
      const auto [link, is_new] = known_links.try_emplace(label, links_.size());
      if (is_new) links_.push_back({limit->second});
      links.push_back(link->second);
    };
    pass({});
    std::ranges::for_each(pod.labels, pass);
    const auto [path, is_new] = known_paths.try_emplace(links, paths_.size());
    if (is_new) paths_.push_back({std::move(links)});
    path_of_.push_back(path->second);
  }
}

std::optional<Bandwidth> Uplinks::rate_for(PodId pod, Bandwidth wanted) const {
  const Path& path = paths_[path_of_[pod.index()]];
  if (path.links.empty()) return std::nullopt;
  for (const std::size_t link : path.links)
    wanted.bits_per_second = std::min(wanted.bits_per_second, links_[link].limit);
  return wanted;
}

bool Uplinks::fits(const Claim& claim) const {
  constexpr double rounding = 1;
  return std::ranges::all_of(paths_[path_of_[claim.pod.index()]].links, [&](std::size_t link) {
    return links_[link].in_use + claim.rate.bits_per_second <= links_[link].limit + rounding;
  });
}

void Uplinks::book(const Claim& claim, double sign) {
  for (const std::size_t link : paths_[path_of_[claim.pod.index()]].links)
    links_[link].in_use += sign * claim.rate.bits_per_second;
}

void Uplinks::ask(Upload upload, PodId pod, Bandwidth rate, bool is_under_jobs) {
  paths_[path_of_[pod.index()]].waiting.try_emplace({is_under_jobs, upload}, Claim{pod, rate});
  is_settled_ = false;
}

void Uplinks::grant(Upload upload, PodId pod, Bandwidth rate) {
  lingering_.erase(upload);
  if (granted_.try_emplace(upload, Claim{pod, rate}).second) book({pod, rate}, +1);
}

std::optional<Uplinks::Upload> Uplinks::grant_next() {
  if (is_settled_) return std::nullopt;
  Path* first = nullptr;
  for (Path& path : paths_) {
    if (path.waiting.empty()) continue;
    const auto& [turn, claim] = *path.waiting.begin();
    if ((first == nullptr || turn < first->waiting.begin()->first) && fits(claim)) first = &path;
  }
  is_settled_ = first == nullptr;
  if (first == nullptr) return std::nullopt;
  const auto next = first->waiting.extract(first->waiting.begin());
  grant(next.key().second, next.mapped().pod, next.mapped().rate);
  return next.key().second;
}

void Uplinks::release(Upload upload) {
  const auto claim = granted_.extract(upload);
  if (!claim) return;
  book(claim.mapped(), -1);
  is_settled_ = false;
}

void Uplinks::release_at(Upload upload, Instant when) {
  if (is_granted(upload)) lingering_[upload] = when;
}

void Uplinks::release_due(Instant now) {
  std::erase_if(lingering_, [&](const auto& entry) {
    if (entry.second <= now) release(entry.first);
    return entry.second <= now;
  });
}

std::optional<Instant> Uplinks::next_release() const {
  if (lingering_.empty()) return std::nullopt;
  return std::ranges::min_element(lingering_, {}, [](const auto& entry) { return entry.second; })->second;
}

}  // namespace podwave
