#include "plans/import/hostlist.hpp"

#include <cstdint>

#include <fmt/core.h>

#include "plans/base/error.hpp"
#include "plans/base/numbers.hpp"
#include "plans/base/text.hpp"
#include "plans/ranges.hpp"

// A hostlist is our own range with looser rules: blanks part hosts too, empty items are skipped, and only a range's
// first number sets the width.
namespace podwave::importing {
namespace {

constexpr std::uint64_t most_in_one_range = 65'536;

std::uint64_t read_number(std::string_view text) {
  if (const auto number = integer_from<std::uint64_t>(text)) return *number;
  throw InputError{"brackets hold numbers, such as [01-18] or [1,3,5-7]"};
}

std::string padded_alike(std::string_view inside) {
  std::vector<std::string> runs;
  for (const std::string_view run : split(inside, ',')) {
    const std::string_view first = run.substr(0, run.find('-'));
    const std::uint64_t low = read_number(first);
    const std::uint64_t high = first == run ? low : read_number(run.substr(first.size() + 1));
    if (high < low) throw InputError{fmt::format("{} runs backwards", run)};
    if (high - low >= most_in_one_range) {
      throw InputError{fmt::format("Slurm takes at most {} hosts in one range", with_commas(most_in_one_range))};
    }
    runs.push_back(fmt::format("{}-{:0{}}", first, high, first.size()));
  }
  return join(runs, ",");
}

std::string as_our_ranges(std::string_view text) {
  std::string ours;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '[') {
      const auto close = text.find(']', at);
      if (close == std::string_view::npos) throw InputError{"a `[` has no `]`"};
      ours += fmt::format("[{}]", padded_alike(text.substr(at + 1, close - at - 1)));
      at = close;
    } else if (std::string_view{", \t\n"}.find(text[at]) == std::string_view::npos) {
      ours += text[at];
    } else if (!ours.empty() && !ours.ends_with(',')) {
      ours += ',';
    }
  }
  if (ours.ends_with(',')) ours.pop_back();
  return ours;
}

}  // namespace

std::vector<std::string> expand_hostlist(std::string_view text) {
  std::string ours;
  try {
    ours = as_our_ranges(text);
  } catch (const InputError& cause) {
    throw InputError{fmt::format("bad hostlist `{}`: {}", printable(text, 100), cause.what())};
  }
  return ours.empty() ? std::vector<std::string>{} : expand_ranges(ours);
}

}  // namespace podwave::importing
