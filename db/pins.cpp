#include "db/pins.hpp"

#include "plans/base/text.hpp"

namespace podwave::db {
namespace {

/// Host names know no case.
std::string key_of(const Address& address) {
  return lower_case(to_string(address));
}

}  // namespace

std::optional<std::string> Pins::find(const Address& address) {
  std::optional<std::string> pinned;
  connection_.query("SELECT fingerprint FROM pins WHERE address = ?", key_of(address)).next(pinned);
  return pinned;
}

std::string Pins::pin_if_first(const Address& address, const std::string& fingerprint, Instant at) {
  if (auto pinned = find(address)) return *std::move(pinned);
  // Another process may have been first since that look.
  Transaction writing{connection_, Transaction::Mode::write};
  if (auto pinned = find(address)) return *std::move(pinned);
  connection_.run("INSERT INTO pins VALUES (?, ?, ?)", key_of(address), fingerprint, at);
  writing.commit();
  return fingerprint;
}

void Pins::replace(const Address& address, const std::string& fingerprint, Instant at) {
  connection_.run("REPLACE INTO pins VALUES (?, ?, ?)", key_of(address), fingerprint, at);
}

}  // namespace podwave::db
