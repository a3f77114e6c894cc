#pragma once

#include "plans/loader/document.hpp"
#include "plans/loader/release_merge.hpp"
#include "plans/loader/rule_list.hpp"

namespace podwave::loader {

/// What one release file says by itself. The files that it names are not opened.
struct ReleaseSheet {
  ReleaseSheet(const std::filesystem::path& path, const Profiles& profiles, NamedFiles named, Problems& problems);

  /// Empty if the file cannot be read. The values below point into it.
  std::optional<Document> document;
  ReleaseFile file;
  /// How messages name the file.
  std::string shown;
  /// Empty for a file of rules that gives none.
  std::string name;
  bool all_or_nothing = false;
  /// Without those that have a mistake. Their targets name no release yet.
  std::vector<ReleaseEntry> components;
  std::vector<WrittenRule> rules;
  std::vector<Value> includes;
  std::vector<Value> previous;
  /// False if a mistake may have cost it a component.
  bool is_whole = false;
};

}  // namespace podwave::loader
