#include <map>
#include <memory>
#include <stdexcept>

#include <sqlite3.h>

#include "db/schema_parts.hpp"
#include "db/sqlite/driver.hpp"

namespace podwave::db {

const std::string_view first_sqlite_only = R"sql(
CREATE UNIQUE INDEX inventories_by_content ON inventories (entries, traits, obstacles, inactive, staged, software_ids);

CREATE TRIGGER verdicts_are_not_changed BEFORE UPDATE ON verdicts
  BEGIN SELECT RAISE(ABORT, 'history is append-only'); END;
CREATE TRIGGER verdicts_are_not_deleted BEFORE DELETE ON verdicts
  BEGIN SELECT RAISE(ABORT, 'history is append-only'); END;
CREATE TRIGGER plans_are_not_changed BEFORE UPDATE ON plans
  BEGIN SELECT RAISE(ABORT, 'history is append-only'); END;
CREATE TRIGGER plans_are_not_deleted BEFORE DELETE ON plans
  BEGIN SELECT RAISE(ABORT, 'history is append-only'); END;
CREATE TRIGGER events_are_not_changed BEFORE UPDATE ON events
  BEGIN SELECT RAISE(ABORT, 'history is append-only'); END;
CREATE TRIGGER events_are_not_deleted BEFORE DELETE ON events
  BEGIN SELECT RAISE(ABORT, 'history is append-only'); END;

CREATE VIEW audit_figures AS
SELECT verdicts.id AS verdict, figure.value ->> 0 AS name, figure.value ->> 1 AS value, figure.value ->> 2 AS least,
  figure.value ->> 3 AS most
FROM verdicts JOIN json_each(figures) AS figure;
)sql";

namespace {

/// By table, with commas between them.
using ColumnNames = std::map<std::string, std::string>;

/// SQLite itself reads the script, so that its layout and its comments do not matter.
ColumnNames columns_of_first_tables() {
  sqlite3* opened = nullptr;
  sqlite3_open(":memory:", &opened);
  const std::unique_ptr<sqlite3, decltype(&sqlite3_close)> scratch{opened, sqlite3_close};
  const std::string script = std::string{first_tables} +
                             "SELECT name, (SELECT group_concat(name) FROM pragma_table_info(tables.name)) "
                             "FROM sqlite_schema AS tables WHERE type = 'table'";
  const auto add_row = [](void* found, int /*count*/, char** row, char** /*names*/) {
    static_cast<ColumnNames*>(found)->emplace(row[0], row[1]);
    return 0;
  };
  ColumnNames columns;
  if (sqlite3_exec(scratch.get(), script.c_str(), add_row, &columns, nullptr) != SQLITE_OK)
    throw std::runtime_error{sqlite3_errmsg(scratch.get())};
  return columns;
}

}  // namespace

bool sqlite::has_first_tables(Connection& connection) {
  static const ColumnNames expected = columns_of_first_tables();
  for (const auto& [table, columns] : expected) {
    std::string found;
    connection.query("SELECT group_concat(name) FROM pragma_table_info(?)", table).next(found);
    if (found != columns) return false;
  }
  return true;
}

}  // namespace podwave::db
