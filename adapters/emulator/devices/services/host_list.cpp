#include "adapters/emulator/devices/services/host_list.hpp"

#include <fmt/core.h>

#include "adapters/emulator/to_number.hpp"
#include "plans/base/letters.hpp"
#include "plans/base/text.hpp"

namespace podwave::emulator {
namespace {

constexpr std::size_t most_hosts = std::size_t{64} << 10;
constexpr Letters marks{",[]"};

/// Every one of `stems` followed by every number of `ranges`.
std::optional<std::vector<std::string>> numbered(const std::vector<std::string>& stems, std::string_view ranges) {
  std::vector<std::string> names;
  for (const std::string& stem : stems) {
    for (const std::string_view range : split(ranges, ',')) {
      const std::string_view low = range.substr(0, range.find('-'));
      const auto first = to_number<std::uint32_t>(low);
      const auto last = to_number<std::uint32_t>(range.substr(range.find('-') + 1));
      if (!first || !last || *first > *last || names.size() + (*last - *first) >= most_hosts) return {};
      for (std::uint64_t number = *first; number <= *last; ++number) {
        names.push_back(fmt::format("{}{:0{}}", stem, number, low.size()));
      }
    }
  }
  return names;
}

struct Name {
  explicit Name(std::string_view whole)
      : stem(whole.substr(0, whole.find_last_not_of("0123456789") + 1)),
        digits(whole.substr(stem.size())),
        number(to_number<std::uint32_t>(digits)) {}

  std::string_view stem;
  std::string_view digits;
  std::optional<std::uint32_t> number;
};

/// "01-03,07".
std::string ranges_of(std::span<const Name> names) {
  std::string text;
  for (std::size_t low = 0, next = 1; low < names.size(); low = next++) {
    const std::size_t width = names[low].digits.size();
    const auto follows = [&](std::size_t at) {
      return names[at].digits == fmt::format("{:0{}}", std::uint64_t{names[at - 1].number.value()} + 1, width);
    };
    while (next < names.size() && follows(next)) ++next;
    text.append(low == 0 ? "" : ",").append(names[low].digits);
    if (next - low > 1) text.append("-").append(names[next - 1].digits);
  }
  return text;
}

}  // namespace

std::string fold_host_list(std::span<const std::string_view> names) {
  const std::vector<Name> all(names.begin(), names.end());
  std::string text;
  for (std::size_t first = 0, next = 1; first < all.size(); first = next++) {
    while (next < all.size() && all[first].number && all[next].number && all[next].stem == all[first].stem) ++next;
    if (first > 0) text += ',';
    if (next - first == 1) {
      text += names[first];
    } else {
      text += fmt::format("{}[{}]", all[first].stem, ranges_of(std::span(all).subspan(first, next - first)));
    }
  }
  return text;
}

std::optional<std::vector<std::string>> expand_host_list(std::string_view list) {
  std::vector<std::string> hosts;
  std::vector<std::string> stems{""};
  for (;;) {
    const std::size_t mark = marks.span_before(list);
    for (std::string& stem : stems) stem += list.substr(0, mark);
    if (mark == list.size() || list[mark] == ',') {
      if (stems.front().empty() || hosts.size() > most_hosts) return {};
      hosts.insert(hosts.end(), stems.begin(), stems.end());
      if (mark == list.size()) return hosts;
      stems = {""};
      list.remove_prefix(mark + 1);
      continue;
    }
    const std::size_t close = list.find(']');
    if (close == mark || close == std::string_view::npos) return {};
    auto longer = numbered(stems, list.substr(mark + 1, close - mark - 1));
    if (!longer) return {};
    stems = std::move(*longer);
    list.remove_prefix(close + 1);
  }
}

}  // namespace podwave::emulator
