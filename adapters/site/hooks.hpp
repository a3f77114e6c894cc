#pragma once

#include "adapters/access/attempt.hpp"

namespace podwave::adapters {

/// `site.hook`. A hook leaves no evidence to look at, so an action that is started again runs it again.
io::Task<Success> run_hook(Attempt& attempt);

}  // namespace podwave::adapters
