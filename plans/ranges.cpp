#include "plans/ranges.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>

#include <fmt/core.h>

#include "plans/base/error.hpp"
#include "plans/base/numbers.hpp"
#include "plans/base/text.hpp"

namespace podwave {
namespace {

constexpr std::size_t most_names = 1'000'000;
constexpr std::size_t longest_name = 300;
constexpr std::size_t most_digits = 18;
constexpr std::string_view digits = "0123456789";

std::optional<std::uint64_t> parse_number(std::string_view text) {
  return text.size() <= most_digits ? integer_from<std::uint64_t>(text) : std::nullopt;
}

/// `number`, padded with zeros to the width of the range's first.
std::string padded_like(std::string_view first, std::uint64_t number) {
  return fmt::format("{:0{}}", number, first.size());
}

class Expander {
 public:
  explicit Expander(std::string_view text) : text_(text) {}

  [[nodiscard]] std::vector<std::string> names() const {
    std::vector<std::string> all;
    for (const std::string_view item : split_range_list(text_)) {
      if (item.empty()) fail("a name is empty");
      for (std::string& name : names_of(item)) all.push_back(std::move(name));
      check_count(all.size());
    }
    return all;
  }

 private:
  [[noreturn]] void fail(std::string_view cause) const {
    throw InputError{fmt::format("bad range `{}`: {}", printable(text_, 100), cause)};
  }

  void check_count(std::size_t count) const {
    if (count > most_names) fail(fmt::format("it gives more than {} names", with_commas(most_names)));
  }

  [[nodiscard]] std::vector<std::string> numbers_of(std::string_view inside) const {
    std::vector<std::string> numbers;
    for (const std::string_view part : split(inside, ',')) {
      const auto dash = part.find('-');
      const std::string_view first = trim(part.substr(0, dash));
      const std::string_view last = dash == std::string_view::npos ? first : trim(part.substr(dash + 1));
      const auto low = parse_number(first);
      const auto high = parse_number(last);
      if (!low || !high) fail("brackets hold numbers, such as [01-18] or [1,3,5-7]");
      if (*low > *high) fail(fmt::format("it runs backwards; write {}-{}", last, first));
      if (padded_like(first, *high) != last) fail(fmt::format("{} and {} are not padded alike", first, last));
      check_count(numbers.size() + (*high - *low) + 1);
      for (auto number = *low; number <= *high; ++number) numbers.push_back(padded_like(first, number));
    }
    return numbers;
  }

  [[nodiscard]] std::vector<std::string> names_of(std::string_view item) const {
    std::vector<std::string> names{""};
    while (true) {
      const auto open = item.find_first_of("[]");
      const std::string_view literal = item.substr(0, open);
      if (names.back().size() + literal.size() > longest_name) fail("a name is too long");
      for (std::string& name : names) name += literal;
      if (open == std::string_view::npos) return names;
      if (item[open] == ']') fail("a `]` has no `[`");
      const auto close = item.find(']', open);
      if (close == std::string_view::npos) fail("a `[` has no `]`");

      const auto numbers = numbers_of(item.substr(open + 1, close - open - 1));
      check_count(names.size() * numbers.size());
      std::vector<std::string> longer;
      longer.reserve(names.size() * numbers.size());
      for (const std::string& name : names) {
        for (const std::string& number : numbers) longer.push_back(name + number);
      }
      names = std::move(longer);
      item.remove_prefix(close + 1);
    }
  }

  std::string_view text_;
};

/// Names that differ only in their last number.
struct Family {
  std::string_view prefix;
  std::string_view suffix;
  std::vector<std::string_view> numbers;
};

Family family_of(std::string_view name) {
  const auto last = name.find_last_of(digits);
  if (last == std::string_view::npos) return {.prefix = name};
  const auto before = name.find_last_not_of(digits, last);
  const auto first = before == std::string_view::npos ? 0 : before + 1;
  const std::string_view number = name.substr(first, last + 1 - first);
  if (number.size() > most_digits) return {.prefix = name};
  return {name.substr(0, first), name.substr(last + 1), {number}};
}

std::string fold(Family family) {
  auto& numbers = family.numbers;
  if (numbers.empty()) return std::string{family.prefix};
  std::ranges::sort(numbers, {}, [](std::string_view number) { return std::pair{number.size(), number}; });
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
  if (numbers.size() == 1) return fmt::format("{}{}{}", family.prefix, numbers.front(), family.suffix);

  std::vector<std::string> runs;
  for (std::size_t start = 0, end = 0; start < numbers.size(); start = ++end) {
    const std::string_view first = numbers[start];
    while (end + 1 < numbers.size() && numbers[end + 1] == padded_like(first, *parse_number(numbers[end]) + 1)) ++end;
    runs.push_back(start == end ? std::string{first} : fmt::format("{}-{}", first, numbers[end]));
  }
  return fmt::format("{}[{}]{}", family.prefix, join(runs, ","), family.suffix);
}

}  // namespace

std::vector<std::string_view> split_range_list(std::string_view text) {
  std::vector<std::string_view> items;
  std::size_t start = 0;
  bool in_brackets = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '[' || text[at] == ']') in_brackets = text[at] == '[';
    if (text[at] != ',' || in_brackets) continue;
    items.push_back(trim(text.substr(start, at - start)));
    start = at + 1;
  }
  items.push_back(trim(text.substr(start)));
  return items;
}

std::vector<std::string> expand_ranges(std::string_view text) {
  return Expander{text}.names();
}

std::size_t count_in_ranges(std::string_view text) {
  if (text.find_first_of("[,") == std::string_view::npos) return 1;
  const auto capped = [](std::uint64_t count) { return std::min<std::size_t>(count, most_names); };
  std::size_t total = 0;
  for (const std::string_view item : split_range_list(text)) {
    std::size_t names = 1;
    for (auto open = item.find('['); open != std::string_view::npos && names < most_names;) {
      const auto close = item.find(']', open);
      std::size_t numbers = 0;
      for (const std::string_view part : split(item.substr(open + 1, close - open - 1), ',')) {
        const auto low = parse_number(trim(part.substr(0, part.find('-'))));
        const auto high = parse_number(trim(part.substr(part.find('-') + 1)));
        numbers = capped(numbers + (low && high && *low <= *high ? *high - *low + 1 : 1));
      }
      names = capped(names * numbers);
      open = item.find('[', close);
    }
    total = capped(total + names);
  }
  return total;
}

std::string fold_ranges(std::span<const std::string> names) {
  std::vector<Family> families;
  std::map<std::tuple<std::string_view, std::string_view, bool>, std::size_t> places;
  for (const std::string& name : names) {
    Family own = family_of(name);
    const auto [place, is_new] = places.try_emplace({own.prefix, own.suffix, own.numbers.empty()}, families.size());
    if (is_new) {
      families.push_back(std::move(own));
    } else if (!own.numbers.empty()) {
      families[place->second].numbers.push_back(own.numbers.front());
    }
  }
  std::vector<std::string> folded;
  folded.reserve(families.size());
  for (Family& family : families) folded.push_back(fold(std::move(family)));
  return join(folded);
}

}  // namespace podwave
