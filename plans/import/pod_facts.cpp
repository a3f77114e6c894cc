#include <fmt/core.h>

#include "plans/base/text.hpp"
#include "plans/import/merge_parts.hpp"
#include "plans/loader/value.hpp"
#include "plans/spelling.hpp"

namespace podwave::importing {
namespace {

using Members = std::vector<const Arrival*>;
using LabelValues = std::map<std::string, std::set<std::string>>;

constexpr std::array single_facts{std::pair{Column::platform, &PodFacts::platform},
                                  std::pair{Column::scheduler, &PodFacts::scheduler},
                                  std::pair{Column::pin, &PodFacts::pin}};

std::string as_text(const std::set<std::string>& values, std::string_view separator) {
  return join(std::vector<std::string>{values.begin(), values.end()}, separator);
}

class PodSettler {
 public:
  PodSettler(const std::string& name, const Members& members, const Merging& merging)
      : name_(name), members_(members), merging_(merging) {
    // A pod that is new takes after those that its devices come from, so that a new name loses no pin or label.
    std::set<const Pod*> pods;
    for (const Arrival* member : members) {
      if (member->known != nullptr) pods.insert(&merging.index.pod_of(*member->known));
    }
    if (const Pod* existing = merging.index.pod(name)) pods = {existing};
    former_.reserve(pods.size());
    for (const Pod* pod : pods) former_.push_back(facts_of(*pod, merging.fleet));
  }

  [[nodiscard]] PodFacts facts() const {
    PodFacts settled;
    for (const auto& [column, fact] : single_facts) settled.*fact = settle(column, fact);
    if (settled.platform.empty()) {
      object("no platform is known; give --platform");
    } else if (merging_.profile(settled.platform) == nullptr) {
      object(fmt::format("there is no platform `{}`; {}", settled.platform,
                         suggest(settled.platform, loader::keys_of(merging_.profiles))));
    }
    if (settled.scheduler.empty() && merging_.fleet.schedulers.size() > 1) {
      settled.scheduler = merging_.scheduler;
      if (settled.scheduler.empty()) object("the site has several schedulers; give --scheduler");
    }
    for (const auto& [key, values] : settle_labels()) {
      for (const std::string& value : values) settled.labels.insert({key, value});
    }
    return settled;
  }

 private:
  void object(const std::string& cause) const { merging_.findings.errors[cause].push_back(name_); }

  [[nodiscard]] std::string only_one(Column column, const std::set<std::string>& values, std::string_view whose) const {
    if (values.size() > 1) {
      object(fmt::format("a pod has one {}, but {} {}", name_of(column), whose, as_text(values, " and ")));
    }
    return values.empty() ? "" : *values.begin();
  }

  [[nodiscard]] std::string spelt(Column column, const std::string& value) const {
    const Profile* profile = column == Column::platform ? merging_.profile(value) : nullptr;
    if (profile != nullptr) return profile->name;
    for (const auto& [name, scheduler] : merging_.fleet.schedulers) {
      if (column == Column::scheduler && equal_ignoring_case(name, value)) return name;
    }
    return value;
  }

  [[nodiscard]] std::string settle(Column column, std::string PodFacts::*fact) const {
    std::set<std::string> stated;
    std::set<std::string> old;
    std::set<std::string> given;
    for (const Arrival* member : members_) {
      stated.insert(spelt(column, member->row[column]));
      given.insert(spelt(column, merging_.mapping.default_for(column, member->row)));
    }
    for (const PodFacts& facts : former_) old.insert(facts.*fact);
    for (auto* values : {&stated, &old, &given}) values->erase("");
    if (!stated.empty()) return only_one(column, stated, "the source gives");
    if (!given.empty() && merging_.mapping.overwrite.contains(name_of(column))) old.clear();
    return merging_.old_or_default(name_of(column), only_one(column, old, "its devices come from pods with"),
                                   only_one(column, given, "the default gives"), name_);
  }

  [[nodiscard]] LabelValues settle_labels() const {
    LabelValues stated;
    LabelValues given;
    LabelValues settled;
    for (const Arrival* member : members_) {
      for (const Label& label : member->row.labels) stated[label.key].insert(label.value);
      Row filled;
      for (const auto& [key, pattern] : merging_.mapping.labels) {
        filled.set(std::string{label_prefix} + key, pattern.fill(member->row));
      }
      for (const Label& label : filled.labels) given[label.key].insert(label.value);
    }
    for (const PodFacts& facts : former_) {
      for (const Label& label : facts.labels) settled[label.key].insert(label.value);
    }
    for (const auto& [key, values] : given) {
      if (stated.contains(key)) continue;
      const std::string text = as_text(values, "|");
      const std::string chosen =
          merging_.old_or_default(std::string{label_prefix} + key, as_text(settled[key], "|"), text, name_);
      if (chosen == text) settled[key] = values;
    }
    for (const auto& [key, values] : stated) settled[key] = values;
    return settled;
  }

  const std::string& name_;
  const Members& members_;
  const Merging& merging_;
  std::vector<PodFacts> former_;
};

}  // namespace

void PodFacts::write_into(Row& row) const {
  for (const auto& [column, fact] : single_facts) row[column] = this->*fact;
  row.labels.assign(labels.begin(), labels.end());
}

PodFacts facts_of(const Pod& pod, const Fleet& fleet) {
  // The only scheduler goes without saying, and can then be renamed in one place.
  return {
      pod.platform, fleet.schedulers.size() > 1 ? pod.scheduler : "", pod.pin, {pod.labels.begin(), pod.labels.end()}};
}

std::map<std::string, PodFacts> settle_pods(const std::vector<Arrival>& arrivals, const Merging& merging) {
  std::map<std::string, Members> members;
  for (const Arrival& arrival : arrivals) members[arrival.row[Column::pod]].push_back(&arrival);
  std::map<std::string, PodFacts> pods;
  for (const auto& [name, own] : members) pods.emplace(name, PodSettler{name, own, merging}.facts());
  return pods;
}

}  // namespace podwave::importing
