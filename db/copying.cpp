#include "db/copying.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "db/schema_parts.hpp"
#include "plans/base/error.hpp"
#include "plans/base/files.hpp"
#include "plans/base/text.hpp"

namespace podwave::db {
namespace {

struct Table {
  std::string name;
  std::vector<std::string> columns;
  /// The integer that is its whole key, if there is one. New rows may have it counted on.
  std::string counter;
};

/// In the order of their creation, so that a row comes after those that it refers to.
std::vector<Table> history_tables() {
  const ScratchFolder folder;
  write_file(folder / "shapes", "");
  Connection shapes{folder / "shapes"};
  shapes.run_script("PRAGMA synchronous = OFF; BEGIN;" + std::string{first_tables});
  auto rows = shapes.query(
      "SELECT tables.name, columns.name, columns.pk AND columns.type = 'INTEGER' AND tables.sql LIKE "
      "'%INTEGER PRIMARY KEY%' FROM sqlite_schema AS tables, pragma_table_info(tables.name) AS columns "
      "WHERE tables.type = 'table' ORDER BY tables.rowid, cid");
  std::vector<Table> tables;
  bool is_counter = false;
  for (std::string table, column; rows.next(table, column, is_counter);) {
    if (tables.empty() || tables.back().name != table) tables.push_back({table});
    tables.back().columns.push_back(column);
    if (is_counter) tables.back().counter = column;
  }
  return tables;
}

void copy_table(const Table& table, Connection& source, Connection& destination) {
  const bool keeps_order = std::ranges::count(ordered_tables, table.name) != 0;
  const std::string order = keeps_order ? "rowid" : table.counter;
  const std::string columns = join(table.columns);
  const std::string insertion = fmt::format("INSERT INTO {} ({}) VALUES ({})", table.name, columns,
                                            join(std::vector<std::string>(table.columns.size(), "?")));
  auto rows = source.scan_composed(
      fmt::format("SELECT {} FROM {}{}{}", columns, table.name, order.empty() ? "" : " ORDER BY ", order));
  for (std::vector<Value> values; rows.next_values(values);) destination.run_composed(insertion, values);
  if (table.counter.empty() || !destination.location().is_server()) return;
  destination.run_composed(fmt::format("SELECT setval(pg_get_serial_sequence('{0}', '{1}'), greatest(max({1}), 0) + 1, "
                                       "false) FROM {0}",
                                       table.name, table.counter),
                           {});
}

}  // namespace

ChainHead copy_history(Connection& source, Connection& destination) {
  const Transaction reading{source, Transaction::Mode::read};
  Transaction writing{destination, Transaction::Mode::write};
  const std::vector<Table> tables = history_tables();
  for (const Table& table : tables) {
    if (destination.scan_composed(fmt::format("SELECT 1 FROM {} LIMIT 1", table.name)).next())
      throw InputError{
          fmt::format("{} holds a history already; name an empty database", destination.location().text())};
  }
  for (const Table& table : tables) copy_table(table, source, destination);
  // A chain that was broken before is copied as it is, for it is evidence.
  const ChainCheck original = verify_chain(source, {});
  const ChainHead head = stored_head(destination);
  if (verify_chain(destination, {}).head.text() != original.head.text() || head.text() != stored_head(source).text())
    throw destination.error("the copy's hash chain is not the original's, so nothing was copied");
  writing.commit();
  return head;
}

}  // namespace podwave::db
