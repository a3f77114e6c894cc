#pragma once

#include "plans/import/proposal.hpp"

namespace podwave::db {
class Database;
}

namespace podwave::cli {

/// The hardware that the import would take from under an unfinished rollout, a quarantine, a hold or a stop.
/// The database is that of the fleet before it.
importing::Remarks hardware_in_use(const importing::Proposal& proposal, db::Database& database);

}  // namespace podwave::cli
