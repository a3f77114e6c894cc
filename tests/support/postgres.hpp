#pragma once

#include <memory>

#include "tests/support/process.hpp"

namespace podwave::test {

/// A real PostgreSQL on a socket in a private folder. It trusts every login, and $PGUSER becomes its superuser.
class PostgresServer {
 public:
  static constexpr const char* superuser = "admin";

  PostgresServer() = default;
  ~PostgresServer();
  PostgresServer(const PostgresServer&) = delete;
  PostgresServer& operator=(const PostgresServer&) = delete;

  enum class Network {
    none,
    /// In a network namespace of its own, it listens on all addresses.
    own,
  };
  /// Skips the test, and gives false, if PostgreSQL is not installed.
  bool start(Network network = Network::none);
  /// As in a power cut: no session is told.
  void crash_and_restart();

  [[nodiscard]] std::string url(const std::string& database, const std::string& login = {}) const;
  /// Runs SQL with psql, as the superuser. Throws if it fails.
  std::string sql(const std::string& database, const std::string& text) const;
  [[nodiscard]] pid_t id() const { return process_->id(); }

 private:
  void launch();
  void stop();

  ScratchFolder folder_;
  std::filesystem::path programs_;
  Network network_{};
  std::unique_ptr<Process> process_;
};

}  // namespace podwave::test
