#pragma once

#include "plans/package/bytes.hpp"

namespace podwave::pldm {

/// Reads what follows the images, and checks the package against the key there, as NVIDIA's update agent does.
/// Empty if that is nothing, or not NVIDIA's block.
std::optional<Signature> read_signature(const Stretch& package, std::uint64_t images_end);

}  // namespace podwave::pldm
