#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <libpq-fe.h>

#include "db/driver.hpp"

namespace podwave::db::postgres {

namespace types {
constexpr Oid inferred = 0;
constexpr Oid boolean = 16;
constexpr Oid bytes = 17;
constexpr Oid big_integer = 20;
constexpr Oid small_integer = 21;
constexpr Oid integer = 23;
constexpr Oid single_precision = 700;
constexpr Oid double_precision = 701;
constexpr Oid numeric = 1700;
}  // namespace types

struct Parameters {
  std::vector<Oid> types;
  std::vector<std::optional<std::string>> values;
};

using Answer = std::shared_ptr<PGresult>;

/// A statement's name on the server, and whether the server has it.
struct Preparation {
  std::string name;
  std::size_t connection = 0;
};

/// One connection, in pipeline mode: statements are sent without waiting, so that a commit of thousands costs a few
/// round trips. Outside a transaction it connects again by itself.
///
/// Failures are Unwritable if waiting may help, and InputError if the login may not do that.
class Session {
 public:
  Session(const Location& location, Rights rights);

  /// The server prepares it once, if there is a `preparation`.
  void send(const std::string& sql, const Parameters& parameters = {}, Preparation* preparation = nullptr);
  /// Waits for all that was sent, and gives the last answer. Throws the first failure.
  Answer wait();
  /// Several statements, without parameters.
  void run_script(const std::string& sql);

  void begin(const char* sql);
  void commit();
  void roll_back() noexcept;
  [[nodiscard]] bool is_in_transaction() const { return is_in_transaction_; }

  /// Runs it now, and on each later connection in place of what had that `name`.
  void keep_setting(const std::string& name, const std::string& sql);
  /// Whether a notification has come since the last call, or may have been missed. It does not wait.
  bool was_notified();

  /// The SQLSTATE of the latest failure.
  [[nodiscard]] const std::string& last_state() const { return last_state_; }

 private:
  void connect();
  void ensure_connected();
  [[noreturn]] void fail(const PGresult* result);

  Location location_;
  std::map<std::string, std::string> settings_;
  std::unique_ptr<PGconn, decltype(&PQfinish)> connection_{nullptr, PQfinish};
  std::size_t connections_ = 0;
  std::size_t names_ = 0;
  /// For each command under way, the preparation that it makes, if any.
  std::vector<Preparation*> under_way_;
  bool is_in_transaction_ = false;
  bool was_notified_ = false;
  std::string last_state_;
};

}  // namespace podwave::db::postgres
