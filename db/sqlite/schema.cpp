#include "db/schema_parts.hpp"

namespace podwave::db {

const std::string_view first_sqlite_only = R"sql(
CREATE UNIQUE INDEX inventories_by_content ON inventories (entries, traits, obstacles, inactive, staged, software_ids);

CREATE TRIGGER verdicts_are_not_changed BEFORE UPDATE ON verdicts
  BEGIN SELECT RAISE(ABORT, 'history is append-only'); END;
CREATE TRIGGER verdicts_are_not_deleted BEFORE DELETE ON verdicts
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

}  // namespace podwave::db
