#include "tests/plans/import/support.hpp"

#include <fmt/core.h>

#include "plans/base/error.hpp"
#include "plans/base/text.hpp"
#include "plans/import/table.hpp"

namespace podwave::test {

using namespace importing;

ImportSite::ImportSite(std::string_view fleet_text) {
  write_file(folder / "fleet.yaml", fleet_text);
}

Imported ImportSite::csv(std::string_view text, const MappingFlags& flags, bool prunes) const {
  write_file(folder / "export.csv", text);
  const Mapping mapping{flags};
  return take(read_export(folder / "export.csv", mapping), mapping, prunes);
}

Imported ImportSite::slurm(std::string_view text, const MappingFlags& flags, bool prunes) const {
  write_file(folder / "topology.conf", text);
  const Mapping mapping{flags};
  return take(read_slurm({folder / "topology.conf"}, mapping), mapping, prunes);
}

Imported ImportSite::take(Listing listing, const Mapping& mapping, bool prunes) const {
  const SiteFiles files{folder / "fleet.yaml"};
  Proposal proposal{files, profiles};
  proposal.take(std::move(listing), mapping, prunes);
  if (!proposal.findings.errors.empty()) throw InputError{listed(proposal.findings.errors)};
  const Difference& difference = proposal.difference;
  Imported imported{.findings = proposal.findings};
  for (const Device* device : difference.added) imported.changes.push_back("+" + device->name);
  for (const Device* device : difference.removed) imported.changes.push_back("-" + device->name);
  for (const auto* changes : {&difference.moved, &difference.changed, &difference.changed_pods}) {
    for (const auto& [name, field, from, to] : *changes) {
      imported.changes.push_back(fmt::format("{} {} {}>{}", name, field, from, to));
    }
  }
  if (!difference.empty()) files.replace_table(proposal.table_bytes);
  return imported;
}

std::string ImportSite::pods() const {
  Problems found;
  const Fleet loaded = load_fleet(folder / "fleet.yaml", profiles, NamedFiles::unchecked, found);
  throw_if_errors(found);
  std::string text;
  for (const Pod& pod : loaded.pods()) {
    text.append(text.empty() ? "" : "; ").append(pod.name).append(":");
    for (const DeviceId device : pod.devices) text.append(" ").append(loaded[device].name);
  }
  return text;
}

std::string listed(const Remarks& remarks) {
  std::string lines;
  for (const auto& [text, names] : remarks) lines += fmt::format("{}: {}\n", join(names), text);
  return lines;
}

}  // namespace podwave::test
