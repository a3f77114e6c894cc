#include "plans/package/terms.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace podwave::pldm {
namespace {

struct DescriptorType {
  std::uint16_t type;
  std::string_view name;
  std::size_t size;
  bool is_number;
};

constexpr auto descriptor_types = std::to_array<DescriptorType>({
    {0x0000, "PCI vendor", 2, true},
    {0x0001, "IANA enterprise", 4, true},
    {0x0002, "UUID", 16, false},
    {0x0003, "PnP vendor", 3, false},
    {0x0004, "ACPI vendor", 4, false},
    {0x0005, "IEEE company", 3, false},
    {0x0006, "SCSI vendor", 8, false},
    {0x0100, "PCI device", 2, true},
    {0x0101, "PCI subsystem vendor", 2, true},
    {0x0102, "PCI subsystem", 2, true},
    {0x0103, "PCI revision", 1, true},
    {0x0104, "PnP product", 4, false},
    {0x0105, "ACPI product", 4, false},
    {0x0106, "long model number", 40, false},
    {0x0107, "short model number", 10, false},
    {0x0108, "SCSI product", 16, false},
    {0x0109, "UBM controller", 4, false},
    {0x010A, "IEEE EUI-64", 8, false},
    {0x010B, "PCI revision range", 2, false},
});

const DescriptorType* find_type(std::uint16_t type) {
  const auto* const found = std::ranges::find(descriptor_types, type, &DescriptorType::type);
  return found == descriptor_types.end() ? nullptr : found;
}

}  // namespace

std::optional<std::size_t> size_of_descriptor(std::uint16_t type) {
  const DescriptorType* known = find_type(type);
  return known == nullptr ? std::nullopt : std::optional{known->size};
}

std::string name_of(const Descriptor& descriptor) {
  if (!descriptor.title.empty()) return descriptor.title;
  const DescriptorType* known = find_type(descriptor.type);
  return known == nullptr ? fmt::format("type 0x{:04x}", descriptor.type) : std::string{known->name};
}

std::string value_of(const Descriptor& descriptor) {
  std::string bytes = descriptor.data;
  const DescriptorType* known = find_type(descriptor.type);
  if (known != nullptr && known->is_number) std::ranges::reverse(bytes);
  std::string hex = "0x";
  for (const char byte : bytes) hex += fmt::format("{:02x}", static_cast<unsigned char>(byte));
  return hex;
}

std::string classification_of(const ComponentImage& image) {
  constexpr auto names =
      words("unknown", "other", "driver", "configuration", "application", "instrumentation", "firmware or BIOS",
            "diagnostics", "operating system", "middleware", "firmware", "BIOS or FCode", "service pack", "bundle");
  if (image.classification < names.size()) return std::string{names.at(image.classification)};
  return image.classification == 0xFFFF ? "downstream device" : fmt::format("0x{:04x}", image.classification);
}

std::vector<std::string> activations_of(const ComponentImage& image) {
  constexpr auto names =
      words("automatic", "self-contained", "medium-specific reset", "reboot", "DC power cycle", "AC power cycle");
  std::vector<std::string> asked;
  for (std::size_t bit = 0; bit < 16; ++bit) {
    if ((image.activation >> bit & 1) == 0) continue;
    asked.push_back(bit < names.size() ? std::string{names.at(bit)} : fmt::format("bit {}", bit));
  }
  return asked;
}

}  // namespace podwave::pldm
