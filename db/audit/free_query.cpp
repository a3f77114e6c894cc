#include "db/audit/free_query.hpp"

#include <fmt/core.h>

#include "db/postgres/driver.hpp"
#include "db/sqlite/driver.hpp"

namespace podwave::db {

std::string as_hex(std::string_view bytes) {
  std::string hex;
  for (const char byte : bytes) hex += fmt::format("{:02x}", static_cast<unsigned char>(byte));
  return hex;
}

void run_free_query(Connection& connection, const std::string& sql, RowSink& sink) {
  (connection.location().is_server() ? postgres::run_free_query : sqlite::run_free_query)(connection, sql, sink);
}

}  // namespace podwave::db
