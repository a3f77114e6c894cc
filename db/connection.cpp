#include "db/connection.hpp"

#include <fmt/core.h>

namespace podwave::db {
namespace {

std::runtime_error damage_in(std::string_view database, std::string_view finding) {
  return std::runtime_error{fmt::format("{}: it is damaged ({}); put a backup in its place", database, finding)};
}

}  // namespace

bool Rows::next_values(std::vector<Value>& values) {
  if (!statement_.step()) return false;
  values.resize(static_cast<std::size_t>(statement_.columns()));
  for (int column = 0; Value & value : values) value = statement_.value(column++);
  return true;
}

void Rows::reject(int column) const {
  throw damage_in(database_, fmt::format("column {} holds an unknown word", statement_.name(column)));
}

Connection::Connection(Location location, Rights rights)
    : location_(std::move(location)),
      driver_(location_.is_server() ? open_postgres(location_, rights) : open_sqlite(location_, rights)) {}

Statement& Connection::prepare(const char* sql, Driver::Fetch fetch) {
  std::unique_ptr<Statement>& statement = statements_[sql];
  if (!statement) statement = driver_->prepare(sql, fetch);
  return *statement;
}

void Connection::execute(Statement& statement) {
  if (!generation_ || driver_->is_in_transaction()) return statement.run();
  Transaction writing{*this, Transaction::Mode::write};
  statement.run();
  writing.commit();
}

Rows Connection::scan_composed(const std::string& sql) {
  return {prepare(composed_.insert(sql).first->c_str(), Driver::Fetch::in_batches), location_.text()};
}

void Connection::run_composed(const std::string& sql, std::span<const Value> values) {
  const Rows rows{prepare(composed_.insert(sql).first->c_str()), location_.text()};
  for (const Value& value : values) rows.statement_.bind(value, true);
  execute(rows.statement_);
}

std::runtime_error Connection::error(std::string_view cause) const {
  return std::runtime_error{fmt::format("{}: {}", location_.text(), cause)};
}

std::runtime_error Connection::damage(std::string_view finding) const {
  return damage_in(location_.text(), finding);
}

Transaction::Transaction(Connection& connection, Mode mode)
    : connection_(connection),
      is_outermost_(!connection.driver_->is_in_transaction()),
      has_unsaved_writes_(mode == Mode::write) {
  if (is_outermost_) connection_.driver_->begin(mode == Mode::write);
}

Transaction::~Transaction() {
  const bool undoes_writes = is_outermost_ && connection_.driver_->roll_back();
  if (has_unsaved_writes_ || undoes_writes) ++connection_.rollbacks_;
}

void Transaction::commit() {
  if (is_outermost_) {
    // Last, so that the lease holds from this check to the commit.
    if (connection_.generation_) connection_.run("SELECT require_lease(?)", connection_.generation_);
    connection_.driver_->commit();
  }
  has_unsaved_writes_ = false;
}

}  // namespace podwave::db
