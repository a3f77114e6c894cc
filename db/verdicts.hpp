#pragma once

#include <memory>

#include "db/connection.hpp"
#include "orchestrator/decision.hpp"

struct ZSTD_CCtx_s;

namespace podwave::db {

/// A verdict as it is stored: by names, which are empty where it had none.
struct StoredVerdict {
  std::int64_t id = 0;
  Instant at;
  RolloutId rollout;
  Gate gate{};
  std::string step;
  std::string platform;
  std::string pod;
  std::string device;
  /// What the device's was at the time.
  std::string serial;
  /// Without its marks and its danger.
  Verdict verdict;
};

/// The next row of `SELECT * FROM verdicts`, with its figures still encoded. False after the last.
bool read_verdict(Rows& rows, StoredVerdict& row, std::string_view& figures);

/// What the tools printed.
std::string output_of(Connection& connection, const StoredVerdict& stored);

/// Every verdict that a gate has given, with its numbers, its limits and what the tools printed.
class Verdicts {
 public:
  /// Of a longer output, the head and the tail are kept.
  static constexpr std::size_t most_output = std::size_t{64} << 10;

  Verdicts(Connection& connection, const Fleet& fleet) : connection_(connection), fleet_(fleet) {}

  void record(const VerdictGiven& given, Instant at);

  /// Oldest first. A pod's are those on the pod as a whole; a rollout's are all that it gave.
  std::vector<StoredVerdict> of_device(std::string_view device);
  std::vector<StoredVerdict> of_pod(std::string_view pod);
  std::vector<StoredVerdict> of_rollout(RolloutId rollout);
  std::string output_of(const StoredVerdict& stored) { return db::output_of(connection_, stored); }

 private:
  std::string compressed(std::string_view text);

  Connection& connection_;
  const Fleet& fleet_;
  /// Kept, because making one costs more than a short text does.
  std::shared_ptr<ZSTD_CCtx_s> compressor_;
};

}  // namespace podwave::db
