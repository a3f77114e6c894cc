#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace podwave::emulator {

/// The header of a PLDM firmware package (DMTF DSP0267).
struct Package {
  struct Component {
    std::uint16_t identifier = 0;
    std::optional<std::uint32_t> stamp;
    std::string version;
    /// From the image set of the first device record that lists the component.
    std::string name;
  };

  /// NVIDIA's holds the board's part number: "GB200-P4975_0004_240808.1.0_custom".
  std::string version;
  std::vector<Component> components;
};

/// Reads revisions 1 to 4 from the start of a file. Empty if the header is malformed, fails its checksum, or places an
/// image outside the file.
std::optional<Package> read_package(std::string_view head, std::uint64_t file_size);

/// A revision 1 header whose images share the rest of a file of `file_size` bytes.
std::string package_header(const Package& package, std::uint64_t file_size);

}  // namespace podwave::emulator
