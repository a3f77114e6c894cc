#pragma once

#include "plans/import/mapping.hpp"
#include "plans/profile.hpp"

namespace podwave::importing {

struct Findings {
  /// With any of these, nothing may be imported.
  Remarks errors;
  /// With what is written in the fleet file itself, which stays as it is.
  Remarks disagreements;
  /// Of the pods that gain or lose devices, and then have other numbers of them than their platform.
  Remarks incomplete;
  Remarks notes;
  /// Devices of the table that the source could have had and has not, whether they were pruned or kept.
  std::vector<std::string> lacking;
  /// How many devices of the table the source could have had.
  std::size_t in_reach = 0;
};

struct MergeRules {
  /// As it is loaded from the fleet file and the table.
  const Fleet& fleet;
  const Profiles& profiles;
  const Mapping& mapping;
  bool prunes = false;
};

/// The table, with what the source says in place of what it said.
Listing merge(Listing table, Listing source, const MergeRules& rules, Findings& findings);

}  // namespace podwave::importing
