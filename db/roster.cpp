#include "db/roster.hpp"

#include "plans/base/concat.hpp"
#include "plans/base/digest.hpp"
#include "plans/base/error.hpp"

namespace podwave::db {
namespace {

/// Empty if it cannot be read.
std::string digest_of_file(const std::filesystem::path& file) {
  try {
    return sha256_of_file(file);
  } catch (const InputError&) {
    return {};
  }
}

std::string digest_of(const Fleet& fleet, const Profiles& profiles) {
  std::string text = concat(fleet.name, "\n", std::to_string(fleet.clock.speed), format_instant(fleet.clock.epoch));
  for (const auto& [platform, aliases] : fleet.platform_aliases) text += profiles.at(platform)->source;
  for (const Pod& pod : fleet.pods()) {
    append(text, "\n", pod.name, " ", pod.platform, " ", name_of(pod.state));
    for (const Label& label : pod.labels) append(text, "\t", label.key, "=", label.value);
    for (const DeviceId id : pod.devices)
      append(text, " ", fleet[id].name, ":", name_of(fleet[id].role), ":", name_of(fleet[id].state));
  }
  return sha256(text);
}

void write_pods(Connection& connection, const Fleet& fleet, Instant now) {
  connection.run("UPDATE pods SET dropped_at = ? WHERE dropped_at IS NULL", now);
  connection.run("UPDATE devices SET is_listed = 0 WHERE is_listed = 1");
  for (std::size_t index = 0; const Pod& pod : fleet.pods()) {
    // A pod that is first listed out of service may always have been.
    if (pod.state != HardwareState::active) {
      connection.run(
          "INSERT INTO absences SELECT ?1, (SELECT ?2 FROM pods WHERE name = ?1), NULL "
          "WHERE NOT EXISTS (SELECT 1 FROM pods WHERE name = ?1 AND state != 'active')",
          pod.name, now);
    }
    connection.run(
        "INSERT INTO pods VALUES (?1, ?2, ?3, ?4, ?5, NULL) "
        "ON CONFLICT (name) DO UPDATE SET platform = ?2, gpus = CASE WHEN ?4 = 'absent' THEN pods.gpus ELSE ?3 END, "
        "state = ?4, dropped_at = NULL",
        pod.name, pod.platform, fleet.gpus(PodId{index++}), pod.state, now);
    connection.run("DELETE FROM labels WHERE pod = ?", pod.name);
    for (const Label& label : pod.labels)
      connection.run("INSERT INTO labels VALUES (?, ?, ?)", pod.name, label.key, label.value);
  }
  connection.run(
      "UPDATE absences SET until = ? WHERE until IS NULL AND pod IN (SELECT name FROM pods WHERE state = 'active')",
      now);
  for (const Device& device : fleet.devices()) {
    connection.run("REPLACE INTO devices VALUES (?, ?, ?, ?, 1)", device.name, fleet[device.pod].name, device.role,
                   device.state == HardwareState::absent ? 0 : device.gpus);
  }
}

void write_platforms(Connection& connection, const Fleet& fleet, const Profiles& profiles) {
  for (const auto& [platform, aliases] : fleet.platform_aliases) {
    for (const std::string& alias : aliases)
      connection.run("REPLACE INTO platform_aliases VALUES (?, ?)", platform, alias);
    for (const Component& component : profiles.at(platform)->components)
      connection.run("REPLACE INTO component_entries VALUES (?, ?, ?)", platform, component.name,
                     component.inventory_id);
  }
}

}  // namespace

std::optional<SiteFacts> read_site_facts(Connection& connection) {
  SiteFacts site;
  auto rows = connection.query(
      "SELECT name, clock_speed, clock_epoch, is_rehearsal, as_of, scheduled_scan_at, moved_to FROM site");
  if (!rows.next(site.name, site.clock.speed, site.clock.epoch, site.is_rehearsal, site.as_of, site.scheduled_scan,
                 site.moved_to))
    return std::nullopt;
  return site;
}

void keep_roster(Connection& connection, const Fleet& fleet, const Profiles& profiles,
                 std::span<const std::filesystem::path> files, Instant now) {
  const std::string digest = digest_of(fleet, profiles);
  const auto is_same = [&] { return connection.query("SELECT 1 FROM site WHERE roster_digest = ?", digest).next(); };
  if (is_same() && is_roster_current(connection)) return;

  Transaction writing{connection, Transaction::Mode::write};
  if (!is_same()) {
    write_pods(connection, fleet, now);
    write_platforms(connection, fleet, profiles);
  }
  connection.run(
      "INSERT INTO site (id, name, clock_speed, clock_epoch, roster_digest) VALUES (1, ?1, ?2, ?3, ?4) "
      "ON CONFLICT (id) DO UPDATE SET name = ?1, clock_speed = ?2, clock_epoch = ?3, roster_digest = ?4, as_of = NULL",
      fleet.name, fleet.clock.speed, fleet.clock.epoch, digest);
  connection.run("DELETE FROM fleet_files");
  for (const std::filesystem::path& file : files)
    connection.run("REPLACE INTO fleet_files VALUES (?, ?)", file.string(), digest_of_file(file));
  writing.commit();
}

bool is_roster_current(Connection& connection) {
  auto rows = connection.query("SELECT path, sha256 FROM fleet_files, site WHERE as_of IS NULL");
  bool has_files = false;
  for (std::string path, digest; rows.next(path, digest); has_files = true) {
    if (digest_of_file(path) != digest) return false;
  }
  return has_files;
}

void mark_as_rehearsal(Connection& connection, Instant ended) {
  connection.run("UPDATE site SET is_rehearsal = 1, as_of = ?", ended);
}

void mark_as_moved(Connection& connection, const Location& destination, Instant now) {
  connection.run("UPDATE site SET moved_to = ?, as_of = ?", destination.text(), now);
}

bool may_keep_roster(Connection& connection) {
  return !connection.location().is_server() ||
         connection.query("SELECT 1 WHERE has_table_privilege('pods', 'INSERT')").next();
}

void note_scheduled_scan(Connection& connection, Instant began) {
  connection.run("UPDATE site SET scheduled_scan_at = ?", began);
}

}  // namespace podwave::db
