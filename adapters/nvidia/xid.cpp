#include "adapters/nvidia/xid.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::nvidia {
namespace {

constexpr std::array serious_xids{46, 48, 62, 64, 74, 79, 95, 109, 119, 120, 136, 140, 143, 155, 156, 158, 171, 172};

bool is_serious(long xid, std::string_view line) {
  // NVLink 5's say for themselves.
  if (xid >= 144 && xid <= 150) return !contains(line, "Nonfatal");
  return std::ranges::count(serious_xids, xid) > 0;
}

/// From "NVRM: Xid (PCI:0000:9b:00): 119, pid=...".
std::optional<long> xid_of(std::string_view line) {
  constexpr std::string_view before_number = "): ";
  const auto mark = line.find("NVRM: Xid (");
  const auto closing = line.find(before_number, mark);
  if (closing == std::string_view::npos) return std::nullopt;
  line.remove_prefix(closing + before_number.size());
  return parse_integer(line.substr(0, line.find_first_not_of("0123456789")));
}

}  // namespace

std::vector<DriverFault> parse_xids(std::string_view kernel_log) {
  std::vector<DriverFault> faults;
  for (const std::string_view line : split(kernel_log, '\n')) {
    if (const auto xid = xid_of(line)) {
      faults.push_back({fmt::format("Xid {}", *xid), is_serious(*xid, line), printable(line, 300)});
    }
  }
  return faults;
}

}  // namespace podwave::adapters::nvidia
