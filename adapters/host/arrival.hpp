#pragma once

#include "adapters/access/attempt.hpp"

// A driver that an operator owns is built and loaded minutes after the host has booted.
namespace podwave::adapters::host {

/// `host.await_driver`: waits for the modules of the role's drivers. One that stays away is left to the gates.
io::Task<Success> await_driver(Attempt& attempt);
/// The same for a boot operation, once SSH answers; but only in a fleet that has an `external_install` hook.
io::Task<> await_late_driver(Attempt& attempt);

}  // namespace podwave::adapters::host
