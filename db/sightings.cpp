#include "db/sightings.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "db/journal.hpp"
#include "db/origin.hpp"
#include "db/service_record.hpp"
#include "db/version_changes.hpp"
#include "plans/base/text.hpp"

namespace podwave::db {
namespace {

struct LatestRow {
  std::int64_t id = 0;
  std::string pod;
  std::string serial;
  std::int64_t inventory = 0;
  Instant last_seen;
  std::string domain;
  bool is_domain_doubted = false;
  Cause cause;
  std::string installing;
  std::optional<Instant> installing_since;
};

std::optional<LatestRow> latest_row(Connection& connection, std::string_view device) {
  LatestRow row;
  auto rows = connection.query(
      "SELECT id, pod, serial, inventory, last_seen_at, domain, is_domain_doubted, origin, rollout, installing, "
      "installing_since FROM sightings WHERE device = ? ORDER BY id DESC LIMIT 1",
      device);
  if (!rows.next(row.id, row.pod, row.serial, row.inventory, row.last_seen, row.domain, row.is_domain_doubted,
                 row.cause.origin, row.cause.rollout, row.installing, row.installing_since)) {
    return std::nullopt;
  }
  return row;
}

bool is_at_work(Connection& connection, std::optional<RolloutId> rollout, std::string_view pod) {
  return connection
      .query(
          "SELECT 1 FROM planned_pods JOIN visits USING (rollout, position) WHERE pod = ? AND rollout = ? AND "
          "closed_at IS NULL",
          pod, rollout)
      .next();
}

/// Of a device that is the unit that was last read.
Cause find_cause(Connection& connection, const LatestRow& latest, const std::vector<Install>& installs,
                 const Inventory& inventory, bool have_versions_changed) {
  if (installs.empty()) {
    // A version may show only some time after the restart that brings it.
    const bool may_lag =
        have_versions_changed && latest.cause.rollout && is_at_work(connection, latest.cause.rollout, latest.pod);
    if (may_lag) return {latest.cause.origin, latest.cause.rollout, latest.last_seen};
    return {have_versions_changed ? Origin::outside : Origin::unchanged, std::nullopt, latest.last_seen};
  }
  const auto shown = std::find_if(installs.rbegin(), installs.rend(),
                                  [&](const Install& one) { return one.target.is_met_by(inventory); });
  const Install& cause = shown != installs.rend() ? *shown : installs.front();
  if (!have_versions_changed && !cause.is_rollback) return {Origin::unchanged, std::nullopt, latest.last_seen};
  return {cause.is_rollback ? Origin::rollback : Origin::rollout, cause.rollout,
          std::max(*latest.installing_since, latest.last_seen)};
}

std::string news_of(const Cause& cause, const std::string& former_serial, const std::string& serial,
                    const std::string& moves) {
  if (cause.origin == Origin::found) return serial.empty() ? "first read" : "first read, with serial " + serial;
  if (cause.origin == Origin::swap) {
    return fmt::format("replaced since {}: serial {} -> {}{}{}", format_instant(*cause.after), former_serial, serial,
                       moves.empty() ? "" : "; ", moves);
  }
  if (cause.origin == Origin::outside)
    return fmt::format("changed since {}, and not by podwave: {}", format_instant(*cause.after), moves);
  return moves.empty() ? "runs again what it ran before" : moves;
}

}  // namespace

void Sightings::record(std::string_view device, const Observation& seen, Instant at) {
  if (seen.state != Observation::State::read) return;
  Transaction transaction{connection_, Transaction::Mode::write};
  const auto id = fleet_.find_device(device);
  const std::string pod = id ? fleet_[fleet_[*id].pod].name : "";
  const std::int64_t inventory = inventories_.id_of(seen);
  const auto latest = latest_row(connection_, device);
  const bool is_same_unit = latest && latest->serial == seen.serial;
  const bool keeps_domain = is_same_unit && seen.domain.empty();
  const std::string& domain = keeps_domain ? latest->domain : seen.domain;
  const bool is_doubted = keeps_domain && latest->is_domain_doubted;

  const std::string moves = latest ? moves_between(latest->inventory, inventory) : "";
  const std::string former_serial = latest && !is_same_unit ? latest_serial(connection_, device) : seen.serial;
  const std::string installed = latest ? latest->installing : "";
  Cause cause{Origin::found};
  if (latest && !seen.serial.empty() && !former_serial.empty() && former_serial != seen.serial) {
    cause = {.origin = Origin::swap, .after = latest->last_seen};
  } else if (latest) {
    cause = find_cause(connection_, *latest, installs_.in(installed), seen.inventory, !moves.empty());
  }
  // What has not shown by the end of its visit never took effect.
  const bool may_yet_show = !installed.empty() && cause.origin != Origin::swap &&
                            is_at_work(connection_, installs_.in(installed).back().rollout, pod);
  const std::string installing = may_yet_show ? installs_.still_unseen(installed, seen.inventory) : "";
  const auto installing_since = installing.empty() ? std::nullopt : latest->installing_since;

  if (cause.origin == Origin::unchanged && is_same_unit && latest->inventory == inventory && latest->pod == pod) {
    connection_.run(
        "UPDATE sightings SET last_seen_at = ?, domain = ?, is_domain_doubted = ?, installing = ?, installing_since = "
        "? WHERE id = ?",
        at, domain, is_doubted, installing, installing_since, latest->id);
  } else {
    if (!installed.empty())
      connection_.run("UPDATE sightings SET installing = '', installing_since = NULL WHERE id = ?", latest->id);
    connection_.run("INSERT INTO sightings VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", device,
                    seen.serial, inventory, at, at, domain, is_doubted, pod, cause.origin, cause.rollout, cause.after,
                    cause.origin == Origin::unchanged ? "" : installed, installing, installing_since);
  }
  if (cause.origin != Origin::unchanged) {
    const bool is_outside = cause.origin == Origin::outside || cause.origin == Origin::swap;
    std::array event{JournalEntry{.at = at,
                                  .kind = is_outside ? Event::Kind::outside : Event::Kind::seen,
                                  .rollout = cause.rollout,
                                  .pod = pod,
                                  .device = std::string{device},
                                  .text = printable(news_of(cause, former_serial, seen.serial, moves)),
                                  .outcome = std::string{name_of(cause.origin)}}};
    Journal{connection_}.append(event);
  }
  transaction.commit();
}

const std::string& Sightings::moves_between(std::int64_t before, std::int64_t after) {
  constexpr std::size_t most_kept = 256;
  const bool is_stale = std::exchange(rollbacks_, connection_.rollbacks()) != connection_.rollbacks();
  if (is_stale || moves_.size() > most_kept) moves_.clear();
  const std::pair key{before, after};
  if (const auto known = moves_.find(key); known != moves_.end()) return known->second;
  const Inventory earlier = inventories_.read(before).inventory;
  return moves_[key] = describe(changes_between(earlier, inventories_.read(after).inventory));
}

std::optional<Observation> Sightings::latest(std::string_view device) {
  std::int64_t inventory = 0;
  std::string serial;
  std::string domain;
  auto rows = connection_.query(
      "SELECT inventory, serial, CASE is_domain_doubted WHEN 0 THEN domain ELSE '' END FROM sightings "
      "WHERE device = ? ORDER BY id DESC LIMIT 1",
      device);
  if (!rows.next(inventory, serial, domain)) return std::nullopt;
  Observation seen = inventories_.read(inventory);
  seen.serial = std::move(serial);
  seen.domain = std::move(domain);
  return seen;
}

std::vector<std::pair<std::string, std::string>> Sightings::latest_domains() {
  auto rows = connection_.query(
      "SELECT device, domain FROM sightings WHERE id IN (SELECT max(id) FROM sightings GROUP BY device) "
      "AND domain != ''");
  std::vector<std::pair<std::string, std::string>> found;
  for (std::string device, domain; rows.next(device, domain);) found.emplace_back(device, domain);
  return found;
}

}  // namespace podwave::db
