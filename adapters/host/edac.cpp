#include "adapters/host/edac.hpp"

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/host/quoting.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::host {

bool has_edac(const Attempt& attempt) {
  const std::string source = attempt.setting("host_memory", "edac");
  if (source != "edac" && source != "none") refuse_setting("host_memory", "edac or none", source);
  return source == "edac";
}

std::string edac_command(std::string_view controllers) {
  return "sh -c " + quote(fmt::format("grep -H . {0}/mc*/ce_count {0}/mc*/ue_count", quote(controllers)));
}

std::optional<HostMemory> parse_edac(const io::CommandOutput& output) {
  HostMemory memory;
  int corrected_counters = 0;
  int uncorrected_counters = 0;
  for (const std::string_view line : split(output.out, '\n')) {
    const auto pieces = split(last_segment(line), ':');
    const auto count = pieces.size() == 2 ? parse_integer(pieces[1]) : std::nullopt;
    if (!count || *count < 0) continue;
    if (pieces[0] == "ce_count") {
      memory.corrected_errors += *count;
      ++corrected_counters;
    } else if (pieces[0] == "ue_count") {
      memory.uncorrected_errors += *count;
      ++uncorrected_counters;
    }
  }
  if (output.status != 0 || corrected_counters == 0 || corrected_counters != uncorrected_counters) return std::nullopt;
  return memory;
}

}  // namespace podwave::adapters::host
