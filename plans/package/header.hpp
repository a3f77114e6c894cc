#pragma once

#include "plans/package/bytes.hpp"

namespace podwave::pldm {

/// Whether it starts with the identifier of a known revision.
bool has_identifier(const Stretch& package);

/// Checks the header's checksum, and that every image lies in the package.
Package read_header(const Stretch& package);

}  // namespace podwave::pldm
