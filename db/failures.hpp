#pragma once

#include <stdexcept>

namespace podwave::db {

/// A full disk, a failing one, a writer that does not let go, a server that is away, or a lease that has run out.
/// The same may work later.
class Unwritable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace podwave::db
