#include <map>

#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "adapters/transports/host_keys.hpp"
#include "cli/app/asking.hpp"
#include "cli/app/identities.hpp"
#include "cli/commands/commands.hpp"
#include "cli/render/json_values.hpp"
#include "cli/render/layout.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {
namespace {

namespace json = boost::json;

std::string title_of(const Identity& identity) {
  return fmt::format("the {} of {}", name_of(identity.kind), to_string(identity.address));
}

std::vector<std::string> device_names(const Fleet& fleet, const Identity& identity) {
  std::vector<std::string> names;
  names.reserve(identity.devices.size());
  for (const DeviceId device : identity.devices) names.push_back(fleet[device].name);
  return names;
}

Lines describe(const Fleet& fleet, const std::vector<Identity>& identities) {
  Lines lines;
  for (const Identity& identity : identities) {
    lines.push_back(
        {fmt::format("{}: {}", brief_names(device_names(fleet, identity)), title_of(identity)), Tone::strong});
    lines.push_back({"  old  " + (identity.trusted.empty() ? "none" : identity.trusted)});
    lines.push_back({"  new  " + identity.presented, Tone::warning});
  }
  return lines;
}

json::object as_json(const Fleet& fleet, const Identity& identity) {
  const std::vector<std::string> names = device_names(fleet, identity);
  json::object object{
      {"kind", name_of(identity.kind)}, {"address", to_string(identity.address)}, {"devices", texts_json(names)}};
  if (identity.trouble.empty()) {
    object["old"] = or_null(identity.trusted);
    object["new"] = identity.presented;
  } else {
    object["error"] = printable(identity.trouble);
  }
  return object;
}

std::vector<db::JournalEntry> entries_for(const Site& site, const std::vector<Identity>& identities,
                                          const Asker& asker) {
  std::map<DeviceId, std::vector<std::string>> changes;
  for (const Identity& identity : identities) {
    const std::string change = fmt::format("{}, {}{}{}", title_of(identity), identity.presented,
                                           identity.trusted.empty() ? "" : ", in place of ", identity.trusted);
    for (const DeviceId device : identity.devices) changes[device].push_back(change);
  }
  std::vector<db::JournalEntry> entries;
  for (const auto& [id, texts] : changes) {
    const Device& device = site.fleet()[id];
    db::JournalEntry& entry =
        entries.emplace_back(granted_request(site.now(), "trust", "trust " + join(texts, "; "), asker));
    entry.pod = site.fleet()[device.pod].name;
    entry.device = device.name;
  }
  return entries;
}

void store(Site& site, const std::vector<Identity>& identities, const Asker& asker) {
  db::Database& database = site.database();
  auto writing = database.transaction(db::Transaction::Mode::write);
  std::vector<db::JournalEntry> entries = entries_for(site, identities, asker);
  database.journal().append(entries);
  std::vector<io::HostKey> keys;
  for (const Identity& identity : identities) {
    if (identity.kind == Identity::Kind::certificate) {
      database.pins().replace(identity.address, identity.presented, site.now());
    } else {
      keys.push_back({.address = identity.address, .text = identity.key});
    }
  }
  // Before the commit, so that a file that cannot be written leaves no record.
  if (!keys.empty()) io::store_host_keys(site.fleet().trust.known_hosts, keys);
  writing.commit();
}

/// What a run of the command has come to.
struct Tally {
  json::array accepted;
  json::array failed;
  NamesByText troubles;
  std::size_t unchanged = 0;

  /// Returns those that want a decision.
  std::vector<Identity> sift(const Fleet& fleet, std::vector<Identity> identities) {
    std::vector<Identity> differing;
    for (Identity& identity : identities) {
      const bool differs = identity.presented != identity.trusted;
      if (differs && identity.kind != Identity::Kind::certificate && fleet.trust.known_hosts.empty()) {
        identity.trouble = "a host key is not known, and fleet.yaml names no `trust.known_hosts` to keep it in";
      }
      if (!identity.trouble.empty()) {
        for (const std::string& name : device_names(fleet, identity)) troubles.add(identity.trouble, name);
        failed.push_back(as_json(fleet, identity));
      } else if (differs) {
        differing.push_back(std::move(identity));
      } else {
        ++unchanged;
      }
    }
    return differing;
  }
};

void confirm(const Console& console, std::size_t count, const Tally& tally) {
  try {
    console.confirm(fmt::format("Trust {} from now on?", count_of(count, "new fingerprint")));
  } catch (const InputError&) {
    if (tally.accepted.empty()) throw;
    throw InputError{"not confirmed; only the keys of the jump hosts were stored"};
  }
}

}  // namespace

ExitCode run_trust(const TrustOptions& options, const Console& console) {
  if (options.selector.empty()) throw InputError{"name the devices to trust, for instance with --device or --pod"};
  const Asker asker = asker_for(options.why);
  Site site{NamedFiles::unchecked};
  const Fleet& fleet = site.fleet();
  const std::vector<DeviceId> devices = select_devices(fleet, options.selector);

  Tally tally;
  // A jump host gets no login, and so shows nothing behind it, until its own key is trusted.
  for (const auto look : {look_at_jump_hosts, look_at_devices}) {
    const std::vector<Identity> differing = tally.sift(fleet, look(site, devices));
    if (differing.empty()) continue;
    console.say(describe(fleet, differing));
    if (!options.yes) confirm(console, differing.size(), tally);
    store(site, differing, asker);
    for (const Identity& identity : differing) tally.accepted.push_back(as_json(fleet, identity));
  }

  const bool saw_all = tally.troubles.empty();
  Lines summary{{fmt::format("Trusted {}; {} unchanged.", count_of(tally.accepted.size(), "new fingerprint"),
                             with_commas(tally.unchanged)),
                 saw_all ? Tone::good : Tone::warning}};
  if (!fleet.trust.pin_on_first_use) summary.push_back({"This site pins no certificates, so none was looked at."});
  append(summary, tally.troubles.lines(Tone::bad));
  if (console.wants_json()) {
    console.say(summary);
    console.result(json::object{{"trusted", tally.accepted}, {"unchanged", tally.unchanged}, {"failed", tally.failed}});
  } else {
    console.result(summary);
  }
  return saw_all ? ExitCode::done : ExitCode::exceptions;
}

}  // namespace podwave::cli
