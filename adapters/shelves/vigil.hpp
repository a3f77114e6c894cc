#pragma once

#include "adapters/access/attempt.hpp"
#include "adapters/access/web.hpp"
#include "adapters/shelves/condition.hpp"

// What became of an upload to a shelf, whose controller may go silent, forget its task, or never have had one.
namespace podwave::adapters::shelves {

/// For the upload's intent. `parts` are the entries that it is for; by `overdue` it must have shown some effect.
Reading reading_before(const Inventory& parts, const Activity& activity, const Json& manager, Instant overdue);
/// Whether the attempt's last intent was an upload.
bool has_uploaded(const Attempt& attempt);

enum class Receipt { acknowledged, unknown };
/// Returns once those parts run the target and the shelf is at rest. It fails in a way that allows another upload only
/// on evidence that this one is over.
io::Task<> await_upload(Attempt& attempt, Web& web, Receipt receipt, Duration takes);

}  // namespace podwave::adapters::shelves
