#include "plans/import/proposal.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/core.h>

#include "plans/base/error.hpp"
#include "plans/base/text.hpp"
#include "plans/import/table.hpp"
#include "plans/loader/load.hpp"
#include "plans/mismatches.hpp"

namespace podwave::importing {
namespace {

/// The loader speaks of the lines of a table that nobody has seen. This speaks of where their rows came from.
class Retelling {
 public:
  Retelling(const Listing& table, const TableText& text) : table_(table), text_(text) {}

  [[nodiscard]] std::string operator()(const Problem& problem) const {
    const Row* row = row_at(problem.line);
    if (row == nullptr) return "the header: " + problem.message;
    return fmt::format("{}: {}: {}", row->origin, (*row)[Column::name], with_origins(problem.message));
  }

 private:
  [[nodiscard]] const Row* row_at(int line) const {
    const auto next = std::ranges::upper_bound(text_.lines, line);
    return next == text_.lines.begin() ? nullptr
                                       : &table_.rows[static_cast<std::size_t>(next - text_.lines.begin()) - 1];
  }

  [[nodiscard]] std::string with_origins(std::string message) const {
    constexpr std::string_view mark = " on line ";
    const auto start = message.find(mark);
    if (start == std::string::npos) return message;
    const std::string_view rest = std::string_view{message}.substr(start + mark.size());
    int line = 0;
    const auto digits = static_cast<std::size_t>(std::from_chars(rest.begin(), rest.end(), line).ptr - rest.begin());
    const Row* row = row_at(line);
    if (row == nullptr || rest.substr(digits).starts_with(" of ")) return message;
    return message.replace(start, mark.size() + digits, " at " + row->origin);
  }

  const Listing& table_;
  const TableText& text_;
};

[[noreturn]] void refuse_empty(const Listing& listing) {
  std::string message = fmt::format("{} has no devices to import, so nothing was changed", listing.source);
  for (const auto& [text, names] : listing.notes) {
    message +=
        names.empty() ? fmt::format("\n  {}", text) : fmt::format("\n  {}: {}", count_of(names.size(), "device"), text);
  }
  throw InputError{message};
}

std::set<std::string> pods_with_other_members(const Proposal& proposal) {
  std::set<std::string> pods;
  for (const Device* device : proposal.difference.added) pods.insert(proposal.after[device->pod].name);
  for (const Device* device : proposal.difference.removed) pods.insert(proposal.before[device->pod].name);
  for (const auto& move : proposal.difference.moved) pods.insert({move.from, move.to});
  return pods;
}

/// A pod that was so before, and keeps its devices, is no reason to refuse the rest.
void refuse_pods_without_trays(Proposal& proposal, const Profiles& profiles) {
  const auto lacks_trays = [&](const Fleet& fleet, const std::string& name) {
    const auto id = fleet.find_pod(name);
    return id && lacks_compute_trays(fleet, fleet[*id], *find_profile(profiles, fleet[*id].platform));
  };
  const std::set<std::string> touched = pods_with_other_members(proposal);
  for (const Pod& pod : proposal.after.pods()) {
    if (!lacks_trays(proposal.after, pod.name)) continue;
    if (!touched.contains(pod.name) && lacks_trays(proposal.before, pod.name)) continue;
    proposal.findings
        .errors
            ["it would have switch trays or shelves but no compute tray, so their update would drain nobody; put "
             "them in their compute trays' pod, or give them `state: absent`"]
        .push_back(pod.name);
  }
}

}  // namespace

Proposal::Proposal(const SiteFiles& files, const Profiles& profiles) : files_(files), profiles_(profiles) {
  const bool has_table = files.table_bytes() && !trim(*files.table_bytes()).empty();
  const std::string bytes = has_table ? *files.table_bytes() : write_table({}).bytes;
  Problems problems;
  before = load_fleet_draft(files.fleet_file(), files.fleet_bytes(), bytes, profiles, problems);
  throw_if_errors(problems);
  table_ = read_table(files.table_file(), bytes);
}

void Proposal::take(Listing listing, const Mapping& mapping, bool prunes) {
  if (listing.rows.empty()) refuse_empty(listing);
  source = listing.source;
  const Listing table = merge(std::move(table_), std::move(listing), {before, profiles_, mapping, prunes}, findings);
  if (!findings.errors.empty()) return;

  TableText text = write_table(table);
  Problems problems;
  after = load_fleet_draft(files_.fleet_file(), files_.fleet_bytes(), text.bytes, profiles_, problems);
  if (has_errors(problems)) {
    const Retelling retold{table, text};
    std::vector<std::string> lines{"the fleet would not load, so nothing was imported:"};
    for (const Problem& problem : problems) {
      if (problem.severity != Problem::Severity::error) continue;
      lines.push_back("  " + (problem.file == files_.fleet_file() ? to_string(problem) : retold(problem)));
    }
    if (!prunes && !findings.lacking.empty()) {
      lines.push_back(fmt::format("The table has {} that the source lacks; if they were renamed, add --prune.",
                                  count_of(findings.lacking.size(), "device")));
    }
    throw InputError{join(lines, "\n")};
  }
  table_bytes = std::move(text.bytes);
  difference = difference_between(before, after);
  refuse_pods_without_trays(*this, profiles_);
  note_incomplete_pods();
}

void Proposal::note_incomplete_pods() {
  const std::set<std::string> touched = pods_with_other_members(*this);
  for (const Pod& pod : after.pods()) {
    if (!touched.contains(pod.name)) continue;
    for (const RoleSpec& spec : find_profile(profiles_, pod.platform)->roles) {
      const auto count = std::ranges::count(pod.devices, spec.role, [&](DeviceId id) { return after[id].role; });
      if (count == spec.count) continue;
      const bool is_power = spec.role == Role::power;
      const std::string kind = is_power ? "power shelves" : fmt::format("{} trays", name_of(spec.role));
      findings
          .incomplete[count > 0 || spec.role == Role::compute
                          ? fmt::format("{}: {}, where a whole {} has {}", kind, count, pod.platform, spec.count)
                          : fmt::format(
                                "no {}, so none will be updated or checked; name them with {}, or import them too",
                                kind, is_power ? "--shelves" : "--switch-trays")]
          .push_back(pod.name);
    }
  }
}

}  // namespace podwave::importing
