#pragma once

#include "db/database.hpp"

namespace podwave::db {

/// Records what a scan saw. Unlike a visit, a scan asks for the domain, so one that the device does not name again,
/// even by not answering, is only an earlier one: `latest_domains` still has it, and `latest` has not.
void record_scan(Database& database, std::string_view device, const Observation& seen, Instant at);

/// Whether a reading from between these times is stored. A scan's may be older, and would show as a change back.
bool was_read_between(Database& database, std::string_view device, Instant after, Instant until);

}  // namespace podwave::db
