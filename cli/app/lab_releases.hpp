#pragma once

#include "adapters/emulator/lab_images.hpp"
#include "plans/profile.hpp"

namespace podwave::cli {

/// Writes old.yaml, new.yaml and sprint.yaml for the pods, and their images. `profiles` has one for each pod's model.
void write_lab_releases(const std::filesystem::path& folder, std::span<const emulator::PodSpec> pods,
                        const Profiles& profiles, emulator::ImageSize size);

}  // namespace podwave::cli
