#include "plans/loader/mirrors.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "plans/base/text.hpp"
#include "plans/loader/addresses.hpp"

namespace podwave::loader {

std::string read_mirror(const Value& value) {
  const auto url = read_url(value, words("https", "http"));
  if (!url) return "";
  if (url->whole.find_first_of("@?#") != std::string::npos)
    value.error("a mirror's URL names a folder, with no login, `?` or `#`; remove the rest");
  return url->whole.substr(0, url->whole.find_last_not_of('/') + 1);
}

Mirrors::Mirrors(const Value& of_site, const Value& by_label) : of_site_(read_mirror(of_site)) {
  for (const Value& key : by_label.entries()) {
    for (const Value& value : key.some_entries())
      by_label_.try_emplace({key.key(), value.key()}, Entry{read_mirror(value), value});
  }
}

std::string Mirrors::mirror_for(std::span<const Label> labels, const Value& pod) const {
  const std::string* chosen = nullptr;
  for (const Label& label : labels) {
    const auto found = by_label_.find(label);
    if (found == by_label_.end()) continue;
    const std::string& url = found->second.url;
    if (chosen != nullptr && *chosen != url && pod) {
      pod.error(fmt::format("this pod's labels lead to two mirrors, {} and {}; keep one, or give it its own `mirror`",
                            *chosen, url));
    }
    chosen = &url;
  }
  return chosen != nullptr ? *chosen : of_site_;
}

void Mirrors::warn_of_unknown_labels(const Fleet& fleet) const {
  for (const auto& entry : by_label_) {
    const Label& label = entry.first;
    const auto has_it = [&](const Pod& pod) { return std::ranges::count(pod.labels, label) > 0; };
    if (std::ranges::any_of(fleet.pods(), has_it)) continue;
    entry.second.written.warning(
        printable(fmt::format("no pod has the label {}={}, so this mirror is not used", label.key, label.value)));
  }
}

}  // namespace podwave::loader
