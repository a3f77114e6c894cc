#pragma once

#include "db/connection.hpp"
#include "plans/inventory.hpp"

namespace podwave::db {

/// The part of an observation that like devices share: all that is stored but the serial and the domain.
/// Its rows never change, and a fleet has few, so those in use are kept decoded.
class Inventories {
 public:
  explicit Inventories(Connection& connection) : connection_(connection) {}

  /// Adds a row if there is none. For use in a writing transaction.
  std::int64_t id_of(const Observation& seen);
  Observation read(std::int64_t id);

 private:
  void forget_if_stale();
  std::int64_t find_or_add(const Observation& seen);
  const Observation& remember(std::int64_t id);

  Connection& connection_;
  std::size_t rollbacks_ = 0;
  std::map<std::int64_t, Observation> known_;
};

}  // namespace podwave::db
