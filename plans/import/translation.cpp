#include <algorithm>

#include <fmt/core.h>

#include "plans/base/text.hpp"
#include "plans/import/mapping.hpp"
#include "plans/unicode.hpp"

namespace podwave::importing {
namespace {

/// "GPU Tray" and "gpu_tray" are "gpu-tray".
std::string as_slug(std::string_view text) {
  std::string slug = folded(text);
  std::ranges::replace_if(
      slug, [](char letter) { return letter == ' ' || letter == '_'; }, '-');
  return slug;
}

/// A bare "switch" is not here: in an inventory it is as likely one of the scale-out network.
std::vector<Translation> usual_translations() {
  std::vector<Translation> all;
  const auto add = [&](Column column, std::string_view ours, std::initializer_list<const char*> theirs) {
    for (const char* word : theirs) all.push_back({std::string{name_of(column)}, word, std::string{ours}});
  };
  add(Column::role, name_of(Role::compute),
      {"compute", "compute-tray", "compute-node", "gpu-tray", "gpu-node", "gpu-server"});
  add(Column::role, name_of(Role::switch_tray),
      {"switch-tray", "nvswitch", "nvswitch-tray", "nvlink-switch", "nvlink-switch-tray"});
  add(Column::role, name_of(Role::power), {"power-shelf", "powershelf"});
  // What is being decommissioned may still run jobs, so it must still be drained with its pod.
  add(Column::state, name_of(HardwareState::active), {"decommissioning"});
  add(Column::state, name_of(HardwareState::repair), {"offline", "failed"});
  add(Column::state, name_of(HardwareState::absent), {"planned", "staged", "inventory"});
  return all;
}

/// "10.0.0.5/24", as inventories keep addresses.
void drop_prefix_length(std::string& address) {
  const auto slash = address.find_last_not_of("0123456789");
  if (slash != std::string::npos && address[slash] == '/' && slash + 1 < address.size()) address.resize(slash);
}

class Translator {
 public:
  Translator(const Mapping& mapping, const std::vector<Translation>& fallbacks, Remarks& notes) : notes_(notes) {
    for (const auto& translations : {mapping.translations, usual_translations(), fallbacks}) {
      for (const Translation& each : translations) rules_[each.column].push_back({as_slug(each.theirs), each.ours});
    }
  }

  /// False if the row is to be skipped.
  bool put_in_our_words(Row& row) {
    for (std::size_t at = 0; at < column_count; ++at) {
      if (!reword(enum_names(Column{}).at(at), row.cells.at(at), row)) return false;
    }
    for (Label& label : row.labels) {
      if (!reword(std::string{label_prefix} + label.key, label.value, row)) return false;
    }
    std::erase_if(row.labels, [](const Label& label) { return label.value.empty(); });
    for (const Column column : {Column::role, Column::state}) row[column] = lower_case(row[column]);
    for (const Column column : {Column::bmc, Column::os}) drop_prefix_length(row[column]);
    return true;
  }

  [[nodiscard]] bool has_used(const Translation& translation) const {
    const auto& rules = rules_.at(translation.column);
    return std::ranges::find(rules, as_slug(translation.theirs), &Rule::slug)->was_used;
  }

 private:
  struct Rule {
    std::string slug;
    std::string ours;
    bool was_used = false;
  };

  bool reword(std::string_view column, std::string& value, const Row& row) {
    const auto rules = rules_.find(column);
    if (value.empty() || rules == rules_.end()) return true;
    const std::string slug = as_slug(value);
    const auto rule =
        std::ranges::find_if(rules->second, [&](const Rule& each) { return matches_pattern(each.slug, slug); });
    if (rule == rules->second.end()) return true;
    rule->was_used = true;
    if (rule->ours == Translation::skip) {
      const std::string& name = row[Column::name];
      notes_[fmt::format("left out for the {} `{}` (see --translate)", column, value)].push_back(
          name.empty() ? row.origin : name);
      return false;
    }
    value = rule->ours;
    return true;
  }

  std::map<std::string, std::vector<Rule>, std::less<>> rules_;
  Remarks& notes_;
};

}  // namespace

void translate(Listing& listing, const Mapping& mapping, const std::vector<Translation>& fallbacks) {
  Translator translator{mapping, fallbacks, listing.notes};
  std::vector<Row> kept;
  kept.reserve(listing.rows.size());
  for (Row& row : listing.rows) {
    if (translator.put_in_our_words(row)) kept.push_back(std::move(row));
  }
  listing.rows = std::move(kept);
  for (const Translation& each : mapping.translations) {
    if (translator.has_used(each)) continue;
    listing.notes.try_emplace(fmt::format("--translate {}:{} fits no device", each.column, each.theirs));
  }
}

}  // namespace podwave::importing
