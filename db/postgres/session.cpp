#include "db/postgres/session.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "db/failures.hpp"
#include "plans/base/error.hpp"
#include "plans/base/text.hpp"

namespace podwave::db::postgres {
namespace {

/// Bounds the answers that libpq holds.
constexpr std::size_t most_under_way = 1000;

/// The statements are written for indexes, and a plan for a table that is still small would be kept while it grows.
/// A client that has vanished or stands still must not keep its locks.
constexpr const char* usual_settings =
    "SET search_path = podwave; SET enable_seqscan = off; SET jit = off; SET bytea_output = hex; "
    "SET extra_float_digits = 3; SET lock_timeout = '60s'; SET default_transaction_isolation = 'read committed'; "
    "SET tcp_keepalives_idle = 5; SET tcp_keepalives_interval = 2; SET tcp_keepalives_count = 3; "
    "SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'";

/// A lost connection, a lack of resources, a shutdown, a conflict, a lock's time-out, a server that has become a
/// standby, an idle transaction that was ended, and a lease that has run out.
bool may_pass(std::string_view state) {
  constexpr std::array<std::string_view, 9> passing{"08", "53", "57", "58", "40", "55P03", "25006", "25P03", "PW001"};
  return state.empty() || std::ranges::any_of(passing, [&](auto start) { return state.starts_with(start); });
}

std::string field_of(const PGresult* result, int field) {
  const char* text = PQresultErrorField(result, field);
  return text != nullptr ? text : "";
}

}  // namespace

Session::Session(const Location& location, Rights rights) : location_(location), settings_{{"usual", usual_settings}} {
  if (rights == Rights::read_only) settings_.emplace("rights", "SET default_transaction_read_only = on");
  connect();
}

void Session::connect() {
  // What the URL says wins over those before it.
  constexpr std::array keys{
      "connect_timeout",           "keepalives_idle", "keepalives_interval", "tcp_user_timeout",
      "fallback_application_name", "dbname",          "client_encoding",     static_cast<const char*>(nullptr)};
  const std::array values{"5", "3", "1", "8000", "podwave", location_.text().c_str(), "UTF8", keys.back()};
  under_way_.clear();
  ++connections_;
  connection_.reset(PQconnectdbParams(keys.data(), values.data(), 1));
  if (PQstatus(connection_.get()) != CONNECTION_OK) fail(nullptr);
  PQsetNoticeProcessor(
      connection_.get(), [](void*, const char*) {}, nullptr);
  was_notified_ = true;
  for (const auto& [name, setting] : settings_) {
    const Answer answer{PQexec(connection_.get(), setting.c_str()), PQclear};
    if (*PQresultErrorMessage(answer.get()) != '\0') fail(answer.get());
  }
  if (PQenterPipelineMode(connection_.get()) == 0) fail(nullptr);
}

void Session::ensure_connected() {
  if (is_in_transaction_ || !under_way_.empty()) return;
  // A server that has gone away meanwhile has left its farewell, and then the end of the stream.
  const bool is_open = PQconsumeInput(connection_.get()) != 0 && PQconsumeInput(connection_.get()) != 0;
  if (!is_open || PQpipelineStatus(connection_.get()) == PQ_PIPELINE_OFF) connect();
}

void Session::send(const std::string& sql, const Parameters& parameters, Preparation* preparation) {
  if (under_way_.size() >= most_under_way) wait();
  ensure_connected();
  const int count = static_cast<int>(parameters.types.size());
  std::vector<const char*> values;
  std::vector<int> lengths;
  std::vector<int> are_binary;
  for (std::size_t number = 0; const auto& value : parameters.values) {
    values.push_back(value ? value->c_str() : nullptr);
    lengths.push_back(value ? static_cast<int>(value->size()) : 0);
    are_binary.push_back(parameters.types[number++] == types::bytes ? 1 : 0);
  }
  const auto note = [&](int was_sent, Preparation* prepared) {
    if (was_sent == 0) fail(nullptr);
    under_way_.push_back(prepared);
  };
  PGconn* server = connection_.get();
  if (preparation == nullptr) {
    return note(PQsendQueryParams(server, sql.c_str(), count, parameters.types.data(), values.data(), lengths.data(),
                                  are_binary.data(), 0),
                nullptr);
  }
  if (preparation->connection != connections_) {
    *preparation = {fmt::format("s{}", ++names_), connections_};
    note(PQsendPrepare(server, preparation->name.c_str(), sql.c_str(), count, parameters.types.data()), preparation);
  }
  note(PQsendQueryPrepared(server, preparation->name.c_str(), count, values.data(), lengths.data(), are_binary.data(),
                           0),
       nullptr);
}

Answer Session::wait() {
  if (under_way_.empty()) return nullptr;
  const std::vector<Preparation*> commands = std::exchange(under_way_, {});
  PGconn* server = connection_.get();
  if (PQpipelineSync(server) == 0) fail(nullptr);
  Answer last;
  Answer failure;
  for (Preparation* preparation : commands) {
    last.reset(PQgetResult(server), PQclear);
    const ExecStatusType status = PQresultStatus(last.get());
    if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK && status != PGRES_EMPTY_QUERY) {
      if (!failure) failure = last;
      if (preparation != nullptr) preparation->connection = 0;
    }
    if (!last || PQstatus(server) != CONNECTION_OK) fail(failure.get());
    // Each command's results end with a null.
    PQclear(PQgetResult(server));
  }
  const Answer end{PQgetResult(server), PQclear};
  if (failure || PQresultStatus(end.get()) != PGRES_PIPELINE_SYNC) fail(failure ? failure.get() : end.get());
  return last;
}

void Session::run_script(const std::string& sql) {
  wait();
  ensure_connected();
  if (PQexitPipelineMode(connection_.get()) == 0) fail(nullptr);
  const Answer answer{PQexec(connection_.get(), sql.c_str()), PQclear};
  PQenterPipelineMode(connection_.get());
  if (!answer || *PQresultErrorMessage(answer.get()) != '\0') fail(answer.get());
}

void Session::begin(const char* sql) {
  send(sql);
  is_in_transaction_ = true;
}

void Session::commit() {
  send("COMMIT");
  // After a failure that someone has caught, COMMIT rolls back and reports no error.
  if (std::string_view{PQcmdStatus(wait().get())} != "COMMIT")
    throw Unwritable{location_.text() + ": the transaction was rolled back"};
  is_in_transaction_ = false;
}

void Session::roll_back() noexcept {
  if (!is_in_transaction_) return;
  try {
    // By itself, as the server skips what follows a failure in a pipeline.
    wait();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): it is being undone.
  }
  try {
    send("ROLLBACK");
    wait();
  } catch (const std::exception&) {
    connection_.reset();
    under_way_.clear();
  }
  is_in_transaction_ = false;
}

void Session::keep_setting(const std::string& name, const std::string& sql) {
  run_script(sql);
  settings_[name] = sql;
}

bool Session::was_notified() {
  ensure_connected();
  while (PGnotify* notification = PQnotifies(connection_.get())) {
    was_notified_ = true;
    PQfreemem(notification);
  }
  return std::exchange(was_notified_, false);
}

void Session::fail(const PGresult* result) {
  last_state_ = field_of(result, PG_DIAG_SQLSTATE);
  std::string cause = field_of(result, PG_DIAG_MESSAGE_PRIMARY);
  if (cause.empty()) cause = connection_ ? split(PQerrorMessage(connection_.get()), '\n').front() : "not connected";
  const std::string message = fmt::format("{}: {}", location_.text(), printable(cause));
  if (last_state_ == "42501") {
    throw InputError{fmt::format("the database login {} may not do this ({}); see its roles in docs/campus.md",
                                 PQuser(connection_.get()), printable(cause))};
  }
  // Without a word from the server, it is not known where in the pipeline the connection stands.
  if (last_state_.empty() || PQstatus(connection_.get()) != CONNECTION_OK) {
    connection_.reset();
    under_way_.clear();
  }
  if (may_pass(last_state_)) throw Unwritable{message};
  throw std::runtime_error{message};
}

}  // namespace podwave::db::postgres
