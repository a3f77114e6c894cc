#pragma once

#include "plans/import/proposal.hpp"
#include "plans/import/topology.hpp"
#include "tests/plans/loader/support.hpp"

namespace podwave::test {

using Names = std::vector<std::string>;

constexpr std::string_view bare_fleet = R"(format: 1
credentials:
  bmc: {user: root, password_file: bmc}
  os: {user: ops, password_file: os}
schedulers:
  train: {type: slurm}
)";

struct Imported {
  /// "+name", "-name" and "name field from>to".
  Names changes;
  importing::Findings findings;
};

/// A site that is imported into, with the platforms `rack` and `server`. What is refused throws InputError.
struct ImportSite : SiteFolder {
  explicit ImportSite(std::string_view fleet_text = bare_fleet);

  Imported csv(std::string_view text, const importing::MappingFlags& flags = {}, bool prunes = false) const;
  Imported slurm(std::string_view text, const importing::MappingFlags& flags = {}, bool prunes = false) const;
  Imported take(importing::Listing listing, const importing::Mapping& mapping, bool prunes = false) const;

  [[nodiscard]] std::string table() const { return read_file(folder / "devices.csv"); }
  /// "p1: a b; p2: c", as the files load.
  [[nodiscard]] std::string pods() const;
};

/// "names: text" a line.
std::string listed(const importing::Remarks& remarks);

}  // namespace podwave::test
