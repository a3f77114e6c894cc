#pragma once

#include "db/connection.hpp"
#include "plans/base/address.hpp"

namespace podwave::db {

/// For each address, the fingerprint of the one certificate that is trusted there.
class Pins {
 public:
  explicit Pins(Connection& connection) : connection_(connection) {}

  std::optional<std::string> find(const Address& address);
  /// Returns the address's pin, which is `fingerprint` if it had none.
  std::string pin_if_first(const Address& address, const std::string& fingerprint, Instant at);
  void replace(const Address& address, const std::string& fingerprint, Instant at);

 private:
  Connection& connection_;
};

}  // namespace podwave::db
