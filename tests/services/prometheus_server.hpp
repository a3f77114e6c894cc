#pragma once

#include <memory>
#include <string>
#include <vector>

#include "plans/fleet.hpp"
#include "tests/support/process.hpp"

namespace podwave::test {

/// The tests' site time is around this, so that no answer depends on how fast they run.
constexpr Instant noon = std::chrono::sys_days{std::chrono::year{2026} / 3 / 1} + std::chrono::hours{12};

/// A series with the same value once a minute. Those of one metric stand together in a list.
struct Stored {
  std::string series;
  std::string value;
  /// Counted from `noon`.
  Duration from = -std::chrono::hours{1};
  Duration to = std::chrono::hours{6};
};

/// A real Prometheus on loopback that holds these samples. A selector with `store="remote"` also reads a remote store
/// that is down, and so gets a partial answer.
class PrometheusServer {
 public:
  /// With `guarded`, it wants TLS and a password.
  enum class Door { open, guarded };

  /// Null, with the test skipped, if Prometheus is missing.
  static std::unique_ptr<PrometheusServer> start_or_skip(const std::vector<Stored>& stored, Door door = Door::open);

  PrometheusServer(const std::vector<Stored>& stored, Door door);
  void stop() { process_.reset(); }

  /// As a fleet file would give them.
  Prometheus settings;

 private:
  void store(const std::vector<Stored>& stored) const;
  void guard();

  ScratchFolder folder_;
  /// Holds a port on which nothing listens.
  Descriptor remote_store_;
  std::unique_ptr<Process> process_;
};

}  // namespace podwave::test
