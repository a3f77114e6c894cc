#include "cli/render/import_view.hpp"

#include <algorithm>

#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "cli/render/json_values.hpp"
#include "cli/render/layout.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {
namespace {

namespace json = boost::json;
using importing::Column;
using importing::Difference;
using importing::Proposal;
using Devices = std::vector<const Device*>;
using Changes = std::vector<Difference::Change>;

template <class Things>
std::vector<std::string> names_of(const Things& things) {
  std::vector<std::string> names;
  names.reserve(things.size());
  for (const auto& thing : things) {
    if constexpr (std::is_pointer_v<typename Things::value_type>) {
      names.push_back(thing->name);
    } else if (names.empty() || names.back() != thing.name) {
      names.push_back(thing.name);
    }
  }
  return names;
}

void add_section(Lines& lines, std::string heading, const Lines& body) {
  if (body.empty()) return;
  lines.push_back({std::move(heading), Tone::strong});
  append(lines, body);
}

Lines by_pod(const Devices& devices, const Fleet& fleet, Tone tone) {
  std::map<PodId, std::map<Role, std::vector<std::string>>> pods;
  for (const Device* device : devices) pods[device->pod][device->role].push_back(device->name);
  Table table;
  for (const auto& [id, roles] : pods) {
    std::vector<std::string> names;
    names.reserve(roles.size());
    for (const auto& [role, own] : roles) names.push_back(brief_names(own));
    table.add({fleet[id].name, fleet[id].platform, join(names)}, tone);
  }
  return shortened(table.lines());
}

/// One of each role in full, by which a wrong column or pattern is seen.
Lines samples(const Devices& devices, const Fleet& fleet) {
  Lines lines;
  std::set<Role> shown;
  for (const Device* device : devices) {
    if (!shown.insert(device->role).second) continue;
    std::vector<std::string> facts{std::string{name_of(device->role)}};
    for (const Column column : {Column::bmc, Column::os, Column::serial}) {
      const std::string value = value_of(column, *device, fleet);
      if (!value.empty()) facts.push_back(fmt::format("{} {}", name_of(column), value));
    }
    lines.push_back({fmt::format("  such as {}: {}", device->name, join(facts))});
  }
  return lines;
}

/// A field at a time, so that a thousand serials do not hide one address.
Lines folded(const Changes& changes) {
  std::map<std::string, NamesByText> fields;
  for (const auto& [name, field, from, to] : changes) {
    fields[field].add(fmt::format("{} {} -> {}", field, from.empty() ? "(none)" : from, to.empty() ? "(none)" : to),
                      name);
  }
  Lines lines;
  for (const auto& [field, texts] : fields) append(lines, texts.lines(Tone::warning));
  return lines;
}

std::string with_pods(std::size_t devices, std::size_t pods) {
  return count_of(devices, "device") + (pods > 0 ? " and " + count_of(pods, "pod") : "");
}

json::array devices_json(const Devices& devices, const Fleet& fleet) {
  json::array array;
  array.reserve(devices.size());
  for (const Device* device : devices) {
    json::object object;
    for (const Column column : {Column::name, Column::role, Column::pod, Column::bmc, Column::os, Column::serial}) {
      const std::string value = value_of(column, *device, fleet);
      object[name_of(column)] = or_null(value);
    }
    array.push_back(std::move(object));
  }
  return array;
}

json::array changes_json(const Changes& changes) {
  json::array array;
  array.reserve(changes.size());
  for (const auto& [name, field, from, to] : changes) {
    array.push_back(json::object{{"name", name}, {"field", field}, {"from", or_null(from)}, {"to", or_null(to)}});
  }
  return array;
}

json::array remarks_json(const importing::Remarks& remarks) {
  json::array array;
  array.reserve(remarks.size());
  for (const auto& [text, names] : remarks) {
    array.push_back(json::object{{"message", printable(text)}, {"names", printables_json(names)}});
  }
  return array;
}

}  // namespace

Lines describe_remarks(const importing::Remarks& remarks, Tone tone) {
  Lines lines;
  NamesByText named;
  for (const auto& [text, names] : remarks) {
    if (names.empty()) lines.push_back({"  " + text, tone});
    for (const std::string& name : names) named.add(text, name);
  }
  lines = shortened(std::move(lines));
  append(lines, named.lines(tone));
  return lines;
}

Lines describe_import(const Proposal& proposal, const importing::SiteFiles& files, bool prunes) {
  const Difference& difference = proposal.difference;
  const importing::Findings& findings = proposal.findings;
  Lines lines;
  Lines added = by_pod(difference.added, proposal.after, Tone::good);
  append(added, samples(difference.added, proposal.after));
  add_section(lines, "Add " + with_pods(difference.added.size(), difference.added_pods.size()), added);
  add_section(lines, "Remove " + with_pods(difference.removed.size(), difference.removed_pods.size()),
              by_pod(difference.removed, proposal.before, Tone::bad));
  add_section(lines, "Move " + count_of(difference.moved.size(), "device"), folded(difference.moved));
  add_section(lines, "Change " + count_of(names_of(difference.changed).size(), "device"), folded(difference.changed));
  add_section(lines, "Change " + count_of(names_of(difference.changed_pods).size(), "pod"),
              folded(difference.changed_pods));
  if (!prunes && !findings.lacking.empty()) {
    add_section(lines,
                fmt::format("The source lacks {} of the table's {}; they stay, unless you add --prune",
                            with_commas(findings.lacking.size()), count_of(findings.in_reach, "device")),
                {{"  " + brief_names(findings.lacking), Tone::warning}});
  }
  const std::string fleet_name = files.fleet_file().string();
  add_section(lines, fmt::format("Written in {} itself, and left as it is there", fleet_name),
              describe_remarks(findings.disagreements, Tone::warning));
  add_section(lines, "Pods that are not whole", describe_remarks(findings.incomplete, Tone::warning));
  add_section(lines, "Notes", describe_remarks(findings.notes, Tone::plain));
  if (difference.empty()) {
    lines.push_back({fmt::format("Nothing to change from {}.", proposal.source), Tone::good});
    return lines;
  }
  Lines edits;
  if (files.gains_devices_from())
    edits.push_back({"  add the line `devices_from: " + files.table_file().string() + "`"});
  if (files.gains_credentials()) edits.push_back({"  uncomment the sample `credentials`, since there are none"});
  add_section(lines, "In " + fleet_name, edits);
  lines.push_back(
      {fmt::format("From {}, the fleet goes from {} in {} to {} in {}.", proposal.source,
                   count_of(proposal.before.devices().size(), "device"), count_of(proposal.before.pods().size(), "pod"),
                   with_commas(proposal.after.devices().size()), with_commas(proposal.after.pods().size())),
       Tone::strong});
  return lines;
}

std::string summarize_import(const Proposal& proposal) {
  const Difference& difference = proposal.difference;
  std::vector<std::string> parts;
  for (const auto& [verb, names] : {std::pair{"added", names_of(difference.added)},
                                    {"removed", names_of(difference.removed)},
                                    {"moved", names_of(difference.moved)},
                                    {"changed", names_of(difference.changed)},
                                    {"changed the pods", names_of(difference.changed_pods)}}) {
    if (!names.empty()) parts.push_back(fmt::format("{} {}", verb, brief_names(names)));
  }
  return join(parts, "; ");
}

json::object import_json(const Proposal& proposal, const importing::SiteFiles& files, bool was_written) {
  const Difference& difference = proposal.difference;
  const auto former = was_written ? files.former_table_file() : std::nullopt;
  json::object object{{"source", printable(proposal.source)},
                      {"table", printable(files.table_file().string())},
                      {"written", was_written},
                      {"former_table", former ? json::value(printable(former->string())) : json::value()},
                      {"pods", proposal.after.pods().size()},
                      {"devices", proposal.after.devices().size()}};
  object["added"] = devices_json(difference.added, proposal.after);
  object["removed"] = devices_json(difference.removed, proposal.before);
  object["moved"] = changes_json(difference.moved);
  object["changed"] = changes_json(difference.changed);
  object["added_pods"] = printables_json(names_of(difference.added_pods));
  object["removed_pods"] = printables_json(names_of(difference.removed_pods));
  object["changed_pods"] = changes_json(difference.changed_pods);
  object["lacking"] = printables_json(proposal.findings.lacking);
  object["disagreements"] = remarks_json(proposal.findings.disagreements);
  object["incomplete"] = remarks_json(proposal.findings.incomplete);
  object["notes"] = remarks_json(proposal.findings.notes);
  return object;
}

}  // namespace podwave::cli
