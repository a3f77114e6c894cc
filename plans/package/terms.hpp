#pragma once

#include "plans/package/package.hpp"

// What DSP0267's numbers stand for.
namespace podwave::pldm {

constexpr std::uint16_t vendor_defined = 0xFFFF;

/// Empty if the type has no fixed size, or is unknown.
std::optional<std::size_t> size_of_descriptor(std::uint16_t type);
/// "PCI vendor", or a vendor's title.
std::string name_of(const Descriptor& descriptor);
/// Numbers as numbers, "0x10de", and all else byte by byte.
std::string value_of(const Descriptor& descriptor);

std::string classification_of(const ComponentImage& image);
std::vector<std::string> activations_of(const ComponentImage& image);

}  // namespace podwave::pldm
