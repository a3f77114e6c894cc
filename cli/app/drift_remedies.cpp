#include "cli/app/drift_remedies.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/host/quoting.hpp"
#include "cli/app/baseline_groups.hpp"
#include "cli/render/names.hpp"
#include "plans/base/text.hpp"
#include "plans/ranges.hpp"

namespace podwave::cli {
namespace {

using adapters::host::quote;
using drift::Remark;

std::string flag_for(std::string_view flag, const std::string& value) {
  return value.empty() ? "" : fmt::format(" {} {}", flag, quote(value));
}

std::string flags_for(const Selector& selector) {
  std::string flags;
  for (const auto& [flag, values] :
       {std::pair{"--pod", &selector.pods}, std::pair{"--device", &selector.devices},
        std::pair{"--platform", &selector.platforms}, std::pair{"--label", &selector.labels}}) {
    for (const std::string& value : *values) flags += flag_for(flag, value);
  }
  return flags;
}

class Adviser {
 public:
  Adviser(Site& site, const drift::Report& report, const DriftOptions& options)
      : site_(site), fleet_(site.fleet()), report_(report), options_(options) {}

  std::vector<Remedy> run() && {
    sort_stragglers();
    if (options_.no_scan && report_.all.devices[drift::Compliance::unknown] > 0) {
      add("To read the unknown devices",
          fmt::format("drift{}{}{}", release_word(), flags_for(options_.selector), policy_flag()));
    }
    if (const auto lacking = report_.remarks.find({Remark::Kind::no_baseline}); lacking != report_.remarks.end())
      add("To give the pods a baseline", "baseline adopt RELEASE" + flag_for_pods(fleet_, lacking->second.pods));
    for (const std::string& rollout : rollouts_)
      add("For the pods that a rollout has still to finish", "status" + flag_for("--rollout", rollout));
    if (!out_pods_.empty())
      add("To repair the pods in quarantine", "quarantine repair" + flag_for_pods(fleet_, out_pods_));
    if (!out_trays_.empty()) {
      add("To repair the trays in quarantine",
          "quarantine repair" + flag_for("--device", fold_ranges(names_for(fleet_, out_trays_))));
    }
    if (!serving_.empty()) options_.release.empty() ? plan_for_baselines() : plan_for_release();
    return std::move(remedies_);
  }

 private:
  void add(std::string purpose, const std::string& command) {
    remedies_.push_back({std::move(purpose), "podwave " + command});
  }
  [[nodiscard]] std::string release_word() const {
    return options_.release.empty() ? "" : " " + quote(options_.release);
  }
  [[nodiscard]] std::string policy_flag() const { return flag_for("--policy", options_.policy); }

  void sort_stragglers() {
    const Quarantined quarantined = site_.quarantined();
    const auto rollouts = pods_in_rollouts(site_);
    for (const drift::PodVerdict& pod : report_.pods) {
      if (pod.stragglers.empty()) continue;
      if (const auto rollout = rollouts.find(pod.id); rollout != rollouts.end()) {
        rollouts_.insert(rollout->second);
      } else if (quarantined.pods.contains(pod.id)) {
        out_pods_.push_back(pod.id);
      } else {
        const std::size_t before = out_trays_.size();
        std::ranges::copy_if(pod.stragglers, std::back_inserter(out_trays_),
                             [&](DeviceId tray) { return quarantined.devices.contains(tray); });
        if (out_trays_.size() - before < pod.stragglers.size()) serving_.push_back(pod.id);
      }
    }
  }

  void plan_for_release() {
    constexpr std::size_t longest = 200;
    std::string pods = flag_for_pods(fleet_, serving_);
    // A plan takes only the pods that differ anyway.
    if (pods.size() > longest && rollouts_.empty()) pods = flags_for(options_.selector);
    add(fmt::format("To repair the stragglers in {}", count_of(serving_.size(), "pod")),
        fmt::format("plan{}{}{} -o stragglers.plan", release_word(), pods, policy_flag()));
  }

  void plan_for_baselines() {
    const auto sets = split_for_plans(group_by_baseline(site_, serving_));
    for (std::size_t at = 0; at < sets.size(); ++at) {
      const std::vector<PodId> pods = pods_of(sets[at]);
      add(fmt::format("To bring the stragglers in {} to {}", count_of(pods.size(), "pod"), name_of_baseline(sets[at])),
          fmt::format("baseline plan{}{} -o stragglers{}.plan", flag_for_pods(fleet_, pods), policy_flag(),
                      sets.size() > 1 ? fmt::format("-{}", at + 1) : ""));
    }
  }

  Site& site_;
  const Fleet& fleet_;
  const drift::Report& report_;
  const DriftOptions& options_;
  // Where the stragglers are.
  std::set<std::string> rollouts_;
  std::vector<PodId> out_pods_;
  std::vector<DeviceId> out_trays_;
  std::vector<PodId> serving_;
  std::vector<Remedy> remedies_;
};

}  // namespace

std::vector<Remedy> find_remedies(Site& site, const drift::Report& report, const DriftOptions& options) {
  return Adviser{site, report, options}.run();
}

std::string flag_for_pods(const Fleet& fleet, const std::vector<PodId>& pods) {
  return flag_for("--pod", fold_ranges(names_for(fleet, pods)));
}

}  // namespace podwave::cli
