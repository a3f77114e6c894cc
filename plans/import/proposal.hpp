#pragma once

#include "plans/import/difference.hpp"
#include "plans/import/merge.hpp"
#include "plans/import/site_files.hpp"

namespace podwave::importing {

/// What an import would do. It touches no file.
class Proposal {
 public:
  /// Loads the site as it is. Throws InputError with its mistakes.
  Proposal(const SiteFiles& files, const Profiles& profiles);
  Proposal(const Proposal&) = delete;
  Proposal& operator=(const Proposal&) = delete;

  /// Merges, and has the loader read the very bytes that would be written. Unless `findings` then has errors, all of
  /// the following are filled. Throws InputError if the source is empty, or with what the loader refuses.
  void take(Listing listing, const Mapping& mapping, bool prunes);

  Fleet before;
  Fleet after;
  std::string source;
  std::string table_bytes;
  Difference difference;
  Findings findings;

 private:
  void note_incomplete_pods();

  const SiteFiles& files_;
  const Profiles& profiles_;
  Listing table_;
};

}  // namespace podwave::importing
