#include "db/postgres/driver.hpp"

#include <charconv>
#include <cmath>
#include <deque>

#include <fmt/core.h>

#include "db/audit/free_query.hpp"
#include "db/postgres/dialect.hpp"
#include "db/postgres/escapes.hpp"
#include "db/postgres/session.hpp"
#include "plans/base/error.hpp"

namespace podwave::db {
namespace postgres {
namespace {

constexpr int rows_in_batch = 2000;

template <class Number>
Number parsed(std::string_view text) {
  Number number{};
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

class ServerStatement final : public Statement {
 public:
  /// With a cursor's name, a transaction has the rows in batches.
  ServerStatement(Session& session, std::string sql, std::string cursor)
      : session_(session), sql_(std::move(sql)), cursor_(std::move(cursor)) {}

  void bind(const Value& value, bool /*lasts*/) override {
    Oid& type = parameters_.types.emplace_back(types::inferred);
    std::optional<std::string>& sent = parameters_.values.emplace_back();
    if (const auto* text = std::get_if<std::string_view>(&value)) {
      sent = escaped(*text);
    } else if (const auto* whole = std::get_if<std::int64_t>(&value)) {
      type = types::big_integer;
      sent = std::to_string(*whole);
    } else if (const auto* blob = std::get_if<Blob>(&value)) {
      type = types::bytes;
      sent = blob->bytes;
    } else if (const auto* fraction = std::get_if<double>(&value); fraction != nullptr && !std::isnan(*fraction)) {
      // As in SQLite, NaN is NULL.
      type = types::double_precision;
      sent = fmt::format("{}", *fraction);
    }
  }

  void run() override {
    session_.send(sql_, parameters_, &preparations_[parameters_.types]);
    if (!session_.is_in_transaction()) session_.wait();
  }

  bool step() override {
    decoded_.clear();
    if (!answer_ && !cursor_.empty() && session_.is_in_transaction()) {
      session_.send(fmt::format("DECLARE {} NO SCROLL CURSOR FOR {}", cursor_, sql_), parameters_);
      fetch();
      is_cursor_open_ = true;
    } else if (!answer_) {
      session_.send(sql_, parameters_, &preparations_[parameters_.types]);
      answer_ = session_.wait();
    } else if (is_cursor_open_ && row_ + 1 == rows_in_batch) {
      fetch();
    }
    return ++row_ < PQntuples(answer_.get());
  }

  void reset() noexcept override {
    parameters_ = {};
    answer_.reset();
    row_ = -1;
    try {
      if (std::exchange(is_cursor_open_, false) && session_.is_in_transaction()) session_.send("CLOSE " + cursor_);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the transaction's next statement fails too.
    }
  }

  [[nodiscard]] int columns() const override { return PQnfields(answer_.get()); }
  [[nodiscard]] std::string_view name(int column) const override { return PQfname(answer_.get(), column); }
  [[nodiscard]] bool is_null(int column) const override { return PQgetisnull(answer_.get(), row_, column) != 0; }
  [[nodiscard]] double real(int column) const override { return parsed<double>(raw(column)); }
  [[nodiscard]] std::int64_t number(int column) const override {
    return raw(column) == "t" ? 1 : parsed<std::int64_t>(raw(column));
  }

  std::string_view text(int column) override {
    const std::string_view stored = raw(column);
    if (PQftype(answer_.get(), column) != types::bytes)
      return has_escapes(stored) ? decoded_.emplace_back(unescaped(stored)) : stored;
    std::size_t size = 0;
    const std::unique_ptr<unsigned char, decltype(&PQfreemem)> bytes{
        PQunescapeBytea(reinterpret_cast<const unsigned char*>(stored.data()), &size), PQfreemem};
    if (!bytes) throw std::bad_alloc{};
    return decoded_.emplace_back(reinterpret_cast<const char*>(bytes.get()), size);
  }

  Value value(int column) override {
    if (is_null(column)) return {};
    switch (PQftype(answer_.get(), column)) {
      case types::boolean:
      case types::small_integer:
      case types::integer:
      case types::big_integer:
        return number(column);
      case types::numeric:
        if (raw(column).size() < 19 && raw(column).find_first_not_of("-0123456789") == std::string_view::npos)
          return number(column);
        [[fallthrough]];
      case types::single_precision:
      case types::double_precision:
        return real(column);
      case types::bytes:
        return Blob{text(column)};
      default:
        return text(column);
    }
  }

 private:
  [[nodiscard]] std::string_view raw(int column) const {
    return {PQgetvalue(answer_.get(), row_, column),
            static_cast<std::size_t>(PQgetlength(answer_.get(), row_, column))};
  }

  void fetch() {
    session_.send(fmt::format("FETCH {} FROM {}", rows_in_batch, cursor_));
    answer_ = session_.wait();
    row_ = -1;
  }

  Session& session_;
  std::string sql_;
  std::string cursor_;
  Parameters parameters_;
  /// A null has no type, so a statement may be prepared for several lists of them.
  std::map<std::vector<Oid>, Preparation> preparations_;
  Answer answer_;
  int row_ = -1;
  bool is_cursor_open_ = false;
  std::deque<std::string> decoded_;
};

class ServerDriver : public Driver {
 public:
  ServerDriver(const Location& location, Rights rights) : session(location, rights) {}

  std::unique_ptr<Statement> prepare(const char* sql, Fetch fetch) override {
    return std::make_unique<ServerStatement>(session, translate_statement(sql, session),
                                             fetch == Fetch::in_batches ? fmt::format("c{}", ++cursors_) : "");
  }

  void run_script(const std::string& sql) override { session.run_script(sql); }

  void begin(bool writes) override {
    is_writing_ = writes;
    session.begin(writes ? "BEGIN" : "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
    if (writes) session.send("SELECT take_turn($1)", {{types::inferred}, {longest_pause}}, &taking_turn_);
  }

  void commit() override { session.commit(); }

  bool roll_back() noexcept override {
    const bool was_writing = is_writing_ && session.is_in_transaction();
    session.roll_back();
    return was_writing;
  }

  [[nodiscard]] bool is_in_transaction() const override { return session.is_in_transaction(); }

  /// How many of the server's transactions have ended, so it also changes with others' writes.
  std::int64_t revision() override {
    session.send(
        "SELECT pg_snapshot_xmax(now)::text::bigint - (SELECT count(*) FROM pg_snapshot_xip(now)) "
        "FROM pg_current_snapshot() AS now");
    return parsed<std::int64_t>(PQgetvalue(session.wait().get(), 0, 0));
  }

  Session session;
  /// For a writer that has its turn.
  std::string longest_pause = "50s";

 private:
  Preparation taking_turn_;
  int cursors_ = 0;
  bool is_writing_ = false;
};

ServerDriver& server_of(Connection& connection) {
  return dynamic_cast<ServerDriver&>(connection.driver());
}

Cell cell_of(const Value& value, std::deque<std::string>& made_texts) {
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return *whole;
  if (const auto* fraction = std::get_if<double>(&value)) return *fraction;
  if (const auto* text = std::get_if<std::string_view>(&value)) return *text;
  if (const auto* blob = std::get_if<Blob>(&value))
    return std::string_view{made_texts.emplace_back(as_hex(blob->bytes))};
  return {};
}

}  // namespace

void keep_prompt(Connection& connection) {
  server_of(connection).longest_pause = "8s";
  server_of(connection).session.keep_setting("prompt", "SET tcp_user_timeout = '8s'");
}

void name_after(Connection& connection, MemberId generation) {
  server_of(connection)
      .session.keep_setting("name", fmt::format("SET application_name = 'podwave generation {}'", generation.index()));
}

void listen(Connection& connection, std::string_view channel) {
  server_of(connection).session.keep_setting("channel", fmt::format("LISTEN {}", channel));
}

bool was_notified(Connection& connection) {
  return server_of(connection).session.was_notified();
}

std::string login_of(Connection& connection) {
  std::string login;
  connection.query("SELECT session_user").next(login);
  return login;
}

void run_free_query(Connection& connection, const std::string& sql, RowSink& sink) {
  Session& session = server_of(connection).session;
  const Transaction reading{connection, Transaction::Mode::read};
  session.send("SET LOCAL enable_seqscan = on");
  // A cursor takes nothing but one query.
  ServerStatement statement{session, sql, "free_query"};
  try {
    bool has_row = statement.step();
    std::vector<std::string_view> columns(static_cast<std::size_t>(statement.columns()));
    for (int column = 0; std::string_view & name : columns) name = statement.name(column++);
    sink.begin(columns);
    for (std::vector<Cell> row(columns.size()); has_row; has_row = statement.step()) {
      std::deque<std::string> made_texts;
      for (int column = 0; Cell & cell : row) cell = cell_of(statement.value(column++), made_texts);
      sink.add(row);
    }
  } catch (const std::runtime_error& failure) {
    const std::string& state = session.last_state();
    if (state.empty() || state.starts_with("5")) throw;
    throw InputError{fmt::format("--sql takes one SELECT without parameters: {}", failure.what())};
  }
  statement.reset();
}

}  // namespace postgres

std::unique_ptr<Driver> open_postgres(const Location& location, Rights rights) {
  return std::make_unique<postgres::ServerDriver>(location, rights);
}

}  // namespace podwave::db
