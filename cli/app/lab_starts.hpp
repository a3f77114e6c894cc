#pragma once

#include "adapters/emulator/lab_images.hpp"

namespace podwave::cli {

/// By pod: the release that it starts on. Any other starts on the old one.
using LabStarts = std::map<std::string, emulator::Generation, std::less<>>;

/// Each text is "PODS=RELEASE". Throws InputError.
LabStarts parse_starts(std::span<const std::string> texts, std::span<const emulator::PodSpec> pods);

/// Has their devices run those releases.
void apply_starts(const LabStarts& starts, std::span<emulator::PodSpec> pods);

/// The earliest release that the lab needs files for.
emulator::Generation earliest_of(const LabStarts& starts);

}  // namespace podwave::cli
