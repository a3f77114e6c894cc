#include "plans/import/mapping.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "plans/base/error.hpp"
#include "plans/base/text.hpp"
#include "plans/spelling.hpp"
#include "plans/unicode.hpp"

namespace podwave::importing {
namespace {

[[noreturn]] void refuse(std::string_view flag, std::string_view written, std::string_view cause) {
  throw InputError{fmt::format("--{} {}: {}", flag, printable(written, 100), cause)};
}

bool is_label_key(std::string_view key) {
  return is_word_in_any_script(key, "._-");
}

std::string read_column(std::string_view flag, std::string_view written, std::string_view word) {
  std::string column = loader::column_key(word);
  if (column.starts_with(label_prefix) && is_label_key(column.substr(label_prefix.size()))) return column;
  if (parse_enum<Column>(column)) return column;
  constexpr auto ours = enum_names(Column{});
  std::vector<std::string_view> known{ours.begin(), ours.end()};
  known.emplace_back("label.KEY");
  refuse(flag, written, fmt::format("there is no column `{}`; {}", printable(column, 100), suggest(column, known)));
}

Translation read_translation(std::string_view written) {
  const auto colon = written.find(':');
  const auto equals = written.rfind('=');
  if (equals == std::string_view::npos || colon >= equals ||
      trim(written.substr(colon + 1, equals - colon - 1)).empty()) {
    refuse("translate", written, "write COLUMN:THEIRS=OURS, such as 'role:GPU tray=compute'");
  }
  return {read_column("translate", written, written.substr(0, colon)),
          std::string{trim(written.substr(colon + 1, equals - colon - 1))},
          std::string{trim(written.substr(equals + 1))}};
}

void add_default(Mapping& mapping, Column column, std::string_view written) {
  std::optional<Role> role;
  std::string_view text = written;
  const bool is_of_device = column >= Column::rack && column <= Column::node;
  if (const auto equals = text.find('='); equals < text.find('{')) {
    if (!is_of_device) refuse(name_of(column), written, "this takes a value or a pattern, with no `=`");
    const std::string_view word = text.substr(0, equals);
    role = parse_enum<Role>(word);
    if (!role) refuse(name_of(column), written, "that is no role; " + suggest(word, enum_names(Role{})));
    text.remove_prefix(equals + 1);
  }
  const auto is_alike = [&](const Mapping::Default& other) { return other.column == column && other.role == role; };
  if (std::ranges::any_of(mapping.defaults, is_alike)) refuse(name_of(column), written, "it is given twice");
  Pattern pattern{text, mapping.other_fields};
  if (column <= Column::rack && pattern.names(Column::pod)) {
    refuse(name_of(column), written, "the pod is settled after this, so {pod} cannot be part of it");
  }
  // One for a role comes before one for all.
  mapping.defaults.insert(role ? mapping.defaults.begin() : mapping.defaults.end(), {column, role, std::move(pattern)});
}

void add_overwrite(Mapping& mapping, const std::string& written) {
  const std::string column = read_column("overwrite", written, written);
  const auto own = parse_enum<Column>(column);
  const bool has_effect = own ? *own == Column::state || mapping.has_default(*own)
                              : mapping.labels.contains(column.substr(label_prefix.size()));
  if (!has_effect) refuse("overwrite", written, "no default is given for it, and the source's own values always count");
  mapping.overwrite.insert(column);
}

}  // namespace

Mapping::Mapping(const MappingFlags& flags) {
  for (const std::string_view written : flags.columns) {
    const auto equals = written.find('=');
    if (equals == std::string_view::npos) refuse("column", written, "write OURS=THEIRS, such as 'bmc=OOB IP'");
    const std::string column = read_column("column", written, written.substr(0, equals));
    if (!columns.emplace(column, trim(written.substr(equals + 1))).second)
      refuse("column", written, "it is given twice");
  }
  translations.reserve(flags.translations.size());
  for (const std::string& written : flags.translations) translations.push_back(read_translation(written));
  for (const auto& [column, patterns] : flags.defaults) {
    for (const std::string& written : patterns) add_default(*this, column, written);
  }
  for (const std::string_view written : flags.labels) {
    const auto equals = written.find('=');
    const std::string key = loader::column_key(written.substr(0, equals));
    if (equals == std::string_view::npos || !is_label_key(key))
      refuse("label", written, "write KEY=VALUE, such as building=b1");
    if (!labels.emplace(key, Pattern{written.substr(equals + 1), other_fields}).second) {
      refuse("label", written, "it is given twice; part several values with |");
    }
  }
  for (const auto& [role, patterns] : flags.companions) {
    if (!patterns.empty()) companions.emplace(role, Pattern{join(patterns, ","), other_fields});
  }
  for (const std::string& written : flags.overwrite) add_overwrite(*this, written);
}

std::string Mapping::default_for(Column column, const Row& row) const {
  for (const Default& each : defaults) {
    if (each.column != column) continue;
    // A shelf has no operating system.
    const bool fits = each.role ? name_of(*each.role) == row[Column::role]
                                : column != Column::os || row[Column::role] != name_of(Role::power);
    if (fits) return each.pattern.fill(row);
  }
  return "";
}

bool Mapping::has_default(Column column) const {
  return std::ranges::count(defaults, column, &Default::column) > 0;
}

}  // namespace podwave::importing
