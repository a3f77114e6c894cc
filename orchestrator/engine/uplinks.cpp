#include "orchestrator/engine/uplinks.hpp"

#include <algorithm>

namespace podwave {

void Uplinks::obey(std::span<const Policy* const> policies) {
  limits_.clear();
  const auto tighten = [&](const std::string& key, Bandwidth limit) {
    double& held = limits_.try_emplace(key, limit).first->second.bits_per_second;
    held = std::min(held, limit.bits_per_second);
  };
  for (const Policy* policy : policies) {
    if (policy->upload) tighten({}, *policy->upload);
    for (const auto& [key, limit] : policy->upload_per_label) tighten(key, limit);
  }
  in_use_.clear();
  for (const auto& [upload, claim] : granted_) book(claim, +1);
}

Uplinks::Path Uplinks::path_to(PodId pod) const {
  Path path;
  if (limits_.contains({})) path.emplace_back();
  std::ranges::copy_if(fleet_[pod].labels, std::back_inserter(path),
                       [&](const Label& label) { return limits_.contains(label.key); });
  return path;
}

std::optional<Bandwidth> Uplinks::rate_for(PodId pod, Bandwidth wanted) const {
  const Path path = path_to(pod);
  if (path.empty()) return std::nullopt;
  for (const Label& link : path)
    wanted.bits_per_second = std::min(wanted.bits_per_second, limits_.at(link.key).bits_per_second);
  return wanted;
}

void Uplinks::book(const Claim& claim, double sign) {
  for (const Label& link : path_to(claim.pod)) in_use_[link] += sign * claim.rate.bits_per_second;
}

void Uplinks::ask(Upload upload, PodId pod, Bandwidth rate, bool is_under_jobs) {
  waiting_[path_to(pod)].try_emplace({is_under_jobs, upload}, Claim{pod, rate});
}

void Uplinks::grant(Upload upload, PodId pod, Bandwidth rate) {
  lingering_.erase(upload);
  if (granted_.try_emplace(upload, Claim{pod, rate}).second) book({pod, rate}, +1);
}

std::optional<Uplinks::Upload> Uplinks::grant_next() {
  std::erase_if(waiting_, [](const auto& entry) { return entry.second.empty(); });
  decltype(waiting_)::mapped_type* first = nullptr;
  for (auto& [path, queue] : waiting_) {
    // The limits may have been amended since it was asked for.
    Claim& claim = queue.begin()->second;
    claim.rate = rate_for(claim.pod, claim.rate).value_or(claim.rate);
    constexpr double rounding = 1;
    const bool fits = std::ranges::all_of(path_to(claim.pod), [&](const Label& link) {
      return in_use_[link] + claim.rate.bits_per_second <= limits_.at(link.key).bits_per_second + rounding;
    });
    if (fits && (first == nullptr || queue.begin()->first < first->begin()->first)) first = &queue;
  }
  if (first == nullptr) return std::nullopt;
  const auto next = first->extract(first->begin());
  grant(next.key().second, next.mapped().pod, next.mapped().rate);
  return next.key().second;
}

void Uplinks::release(Upload upload) {
  if (const auto claim = granted_.extract(upload)) book(claim.mapped(), -1);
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
