#include "db/audit/verdict_search.hpp"

#include <algorithm>

#include "db/encodings.hpp"

namespace podwave::db {
namespace {

/// From a query of all the columns of `verdicts`.
bool is_wanted(const StoredVerdict& row, const Filter& filter, const VerdictQuestion& question) {
  const Selection& hardware = filter.hardware;
  return filter.period.holds(row.at) && filter.rollout.value_or(row.rollout) == row.rollout &&
         question.gate.value_or(row.gate) == row.gate && matches_any(question.steps, row.step) &&
         matches_any(filter.outcomes, name_of(row.verdict.kind)) &&
         (row.pod.empty() ? hardware.is_part_of(row.rollout, row.at)
                          : hardware.covers(row.pod, row.device, row.at, row.rollout));
}

/// In no order. Of a large selection, no more than the last `enough`.
std::vector<std::int64_t> find_ids(History& history, const Filter& filter, const VerdictQuestion& question,
                                   std::size_t enough) {
  Connection& connection = history.connection();
  std::vector<std::int64_t> ids;
  const auto add = [&](Rows rows, std::size_t most = std::numeric_limits<std::size_t>::max()) {
    std::string_view figures;
    for (StoredVerdict row; ids.size() < most && read_verdict(rows, row, figures);) {
      if (is_wanted(row, filter, question)) ids.push_back(row.id);
    }
  };
  if (!filter.hardware.is_small()) {
    add(connection.scan("SELECT * FROM verdicts ORDER BY id DESC"), enough);
    return ids;
  }
  auto pods = filter.hardware.pods();
  pods.emplace();
  for (const std::string& pod : pods)
    add(connection.query("SELECT * FROM verdicts WHERE pod = ? AND device = ''", pod));
  for (const std::string& device : filter.hardware.devices(history))
    add(connection.query("SELECT * FROM verdicts WHERE device = ? AND device != ''", device));
  return ids;
}

}  // namespace

bool for_each_verdict(History& history, const Filter& filter, const VerdictQuestion& question,
                      const std::function<void(const StoredVerdict&)>& take) {
  const std::size_t limit = question.limit.value_or(std::numeric_limits<std::size_t>::max() - 1);
  auto ids = find_ids(history, filter, question, limit + 1);
  std::ranges::sort(ids);
  for (const std::int64_t id : std::span{ids}.last(std::min(limit, ids.size()))) {
    auto rows = history.connection().query("SELECT * FROM verdicts WHERE id = ?", id);
    StoredVerdict row;
    std::string_view figures;
    read_verdict(rows, row, figures);
    row.verdict.figures = decode_figures(figures);
    take(row);
  }
  return ids.size() > limit;
}

}  // namespace podwave::db
