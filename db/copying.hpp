#pragma once

#include "db/audit/chain.hpp"

namespace podwave::db {

/// Copies every row of a history, as of one moment, into a database that has the same schema and no history. Either
/// may be of either kind. It commits only if the copy's hash chain is the source's, and gives its head.
/// Throws InputError if the destination is not empty.
ChainHead copy_history(Connection& source, Connection& destination);

}  // namespace podwave::db
