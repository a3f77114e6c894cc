// Holds the scale-up domains that trays report against the pods in which they are listed.
#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "plans/base/text.hpp"
#include "plans/mismatches.hpp"

namespace podwave {
namespace {

using enum Mismatch::Kind;

/// The devices of one pod that name one domain.
struct Party {
  std::vector<DeviceId> devices;
  /// Whether any of them has said so just now.
  bool is_fresh = false;
};
using Parties = std::map<std::string_view, Party>;

class Comparison {
 public:
  Comparison(const Fleet& fleet, const Observations& observations, const EarlierDomains& earlier) : fleet_(fleet) {
    for (const auto& [id, seen] : observations) {
      observed_.insert(fleet[id].pod);
      add(id, seen.domain, true);
    }
    for (const auto& [id, domain] : earlier) {
      const auto seen = observations.find(id);
      if (seen == observations.end() || seen->second.domain.empty()) add(id, domain, false);
    }
    for (auto& [pod, parties] : pods_) {
      forget_former_names(parties);
      homes_[own_domain(parties)].push_back(pod);
    }
  }

  [[nodiscard]] std::vector<Mismatch> mismatches() const {
    std::vector<Mismatch> found;
    for (const auto& [domain, pods] : homes_) {
      if (pods.size() > 1) found.push_back(shared(domain, pods));
    }
    for (const auto& [pod, parties] : pods_) {
      const std::string_view own = own_domain(parties);
      for (const auto& [domain, party] : parties) {
        if (domain != own) found.push_back(astray(pod, own, domain, party));
      }
    }
    const auto is_observed = [&](PodId pod) { return observed_.contains(pod); };
    std::erase_if(found, [&](const Mismatch& one) { return std::ranges::none_of(one.pods, is_observed); });
    return found;
  }

 private:
  void add(DeviceId id, std::string_view domain, bool is_fresh) {
    const Device& device = fleet_[id];
    if (domain.empty() || device.state != HardwareState::active) return;
    Party& party = pods_[device.pod][domain];
    party.devices.push_back(id);
    party.is_fresh |= is_fresh;
    claimants_[domain].insert(device.pod);
  }

  [[nodiscard]] bool is_contested(std::string_view domain) const { return claimants_.at(domain).size() > 1; }

  /// A fabric that is set up anew may get another name, and a tray that is silent now has only told the one before.
  void forget_former_names(Parties& parties) const {
    if (std::ranges::none_of(parties, [](const auto& one) { return one.second.is_fresh; })) return;
    std::erase_if(parties, [&](const auto& one) { return !one.second.is_fresh && !is_contested(one.first); });
  }

  /// That of most of its trays. Of equals, one that no other pod names.
  [[nodiscard]] std::string_view own_domain(const Parties& parties) const {
    const auto weight = [&](const auto& one) { return std::pair{one.second.devices.size(), !is_contested(one.first)}; };
    return std::ranges::max_element(parties, {}, weight)->first;
  }

  [[nodiscard]] Mismatch shared(std::string_view domain, const std::vector<PodId>& pods) const {
    const bool is_fresh = std::ranges::all_of(pods, [&](PodId pod) { return pods_.at(pod).at(domain).is_fresh; });
    return {shared_domain,
            pods,
            {},
            fmt::format("are one domain, {}, and so must be one pod{}", domain, is_fresh ? "" : by_earlier_scan)};
  }

  [[nodiscard]] Mismatch astray(PodId pod, std::string_view own, std::string_view domain, const Party& party) const {
    const std::string& name = fleet_[pod].name;
    const auto home = homes_.find(domain);
    if (home == homes_.end()) {
      return {split_pod,
              {pod},
              party.devices,
              fmt::format("in domain {}, while others of {} are in {}{}", domain, name, own,
                          party.is_fresh ? "" : by_earlier_scan)};
    }
    // Any further pod of that domain is a mismatch of its own.
    const PodId other = home->second.front();
    const bool is_fresh = party.is_fresh && pods_.at(other).at(domain).is_fresh;
    return {wrong_pod,
            {pod, other},
            party.devices,
            fmt::format("listed in {}, but in the domain of {}{}", name, fleet_[other].name,
                        is_fresh ? "" : by_earlier_scan)};
  }

  static constexpr const char* by_earlier_scan = " (going partly by an earlier scan)";

  const Fleet& fleet_;
  std::set<PodId> observed_;
  std::map<PodId, Parties> pods_;
  /// By domain: the pods of which any tray names it, and those whose own it is.
  std::map<std::string_view, std::set<PodId>> claimants_;
  std::map<std::string_view, std::vector<PodId>> homes_;
};

}  // namespace

std::vector<Mismatch> find_domain_mismatches(const Fleet& fleet, const Observations& observations,
                                             const EarlierDomains& earlier) {
  return Comparison{fleet, observations, earlier}.mismatches();
}

}  // namespace podwave
