#pragma once

#include "adapters/access/attempt.hpp"
#include "adapters/host/system.hpp"

namespace podwave::adapters::host {

/// `packages.install`: exact versions through apt or dnf, held afterwards; or the site's hook.
io::Task<Success> install_packages(Attempt& attempt);

/// All that an install depends on.
Question question_about(const Order& order);
/// Refuses unless the host has a package manager that can take the order.
const PackageManager& manager_for(const Order& order, const System& system);
/// Whether the host's source of packages is the folder of another release.
bool must_move_repository(const Order& order, const System& system);

}  // namespace podwave::adapters::host
