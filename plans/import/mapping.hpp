#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "plans/import/pattern.hpp"

namespace podwave::importing {

/// As they were typed.
struct MappingFlags {
  /// COLUMN=THEIRS.
  std::vector<std::string> columns;
  /// COLUMN:THEIRS=OURS.
  std::vector<std::string> translations;
  /// [ROLE=]PATTERN.
  std::map<Column, std::vector<std::string>> defaults;
  /// KEY=PATTERN.
  std::vector<std::string> labels;
  std::vector<std::string> overwrite;
  /// A pattern with ranges.
  std::map<Role, std::vector<std::string>> companions;
};

/// Turns a source's word into ours.
struct Translation {
  /// In place of `ours`, leaves the device out.
  static constexpr std::string_view skip = "skip";

  std::string column;
  /// `*` stands for any text.
  std::string theirs;
  std::string ours;
};

/// How the site wants a source to be read.
struct Mapping {
  Mapping() = default;
  /// Throws InputError if a flag is badly written.
  explicit Mapping(const MappingFlags& flags);

  /// What a default gives for the row. Empty if none does.
  [[nodiscard]] std::string default_for(Column column, const Row& row) const;
  [[nodiscard]] bool has_default(Column column) const;

  struct Default {
    Column column{};
    std::optional<Role> role;
    Pattern pattern;
  };

  /// By our column, the source's title or field. An empty one is not read.
  std::map<std::string, std::string> columns;
  std::vector<Translation> translations;
  std::vector<Default> defaults;
  std::map<std::string, Pattern> labels;
  /// The columns in which the table's value gives way to a default, or a bad state to `active`.
  std::set<std::string, std::less<>> overwrite;
  /// The names of the switch trays and shelves that a pod is given if the source has none.
  std::map<Role, Pattern> companions;
  /// What the patterns name besides our columns. A source puts these in each row's `others`.
  std::vector<std::string> other_fields;
};

/// Puts the rows into our words, and drops those that are to be skipped. The first translation that fits counts: the
/// site's, then the usual ones, then `fallbacks`.
void translate(Listing& listing, const Mapping& mapping, const std::vector<Translation>& fallbacks = {});

}  // namespace podwave::importing
