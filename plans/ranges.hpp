#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace podwave {

/// "r[01-03,7]-c[1-2]" gives r01-c1, r01-c2, r02-c1 and so on. Throws InputError on a bad or huge range.
std::vector<std::string> expand_ranges(std::string_view text);

/// How many names expanding would make before it ends or is refused, without making them.
std::size_t count_in_ranges(std::string_view text);

/// A text may list several of those: "a[1,2], b" gives "a[1,2]" and "b".
std::vector<std::string_view> split_range_list(std::string_view text);

/// The reverse of expanding, for people: "r001-c[01-18], r002-s3". Keeps the order of first appearance.
std::string fold_ranges(std::span<const std::string> names);

}  // namespace podwave
