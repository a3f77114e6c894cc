#pragma once

#include "adapters/emulator/lab_images.hpp"
#include "plans/profile.hpp"

namespace podwave::cli {

/// Writes the pods' releases from `earliest` to new.yaml, sprint.yaml, and their images. `profiles` has one for each
/// pod's model.
void write_lab_releases(const std::filesystem::path& folder, std::span<const emulator::PodSpec> pods,
                        const Profiles& profiles, emulator::Generation earliest, emulator::ImageSize size);

}  // namespace podwave::cli
