#pragma once

#include <string>

#include "adapters/prometheus/client.hpp"

namespace podwave::adapters::prometheus {

/// An answer bears the time at which it was asked for, however old its samples are, so this asks about those. Throws
/// NoAnswer if it is stale. A node or pod that only a range such as [1h] still remembers is taken out of it, as it
/// would be missing from a query without a range.
io::Task<> require_fresh(Client& client, const Prometheus& server, std::string query, Instant now, Answer& answer);

}  // namespace podwave::adapters::prometheus
