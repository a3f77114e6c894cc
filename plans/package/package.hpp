#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "plans/base/enum_names.hpp"
#include "plans/base/error.hpp"

// PLDM firmware packages (DMTF DSP0267). All text in these types is printable UTF-8, whatever the file holds.
namespace podwave::pldm {

struct Package;

/// One of the facts by which a device is recognised.
struct Descriptor {
  std::uint16_t type = 0;
  /// Only a vendor-defined one has a title.
  std::string title;
  /// Bytes.
  std::string data;
};

/// Names a kind of device, and the components that are for it.
struct DeviceRecord {
  std::uint32_t options = 0;
  /// Of its set of images. In a downstream record, the least one that can activate an image by itself.
  std::string version;
  /// Goes with a downstream record's version.
  std::optional<std::uint32_t> stamp;
  std::vector<Descriptor> descriptors;
  /// Positions in `Package::components`.
  std::vector<std::uint16_t> components;
  std::size_t package_data_size = 0;
  std::size_t manifest_size = 0;
};

struct ComponentImage {
  std::uint16_t classification = 0;
  std::uint16_t identifier = 0;
  std::uint32_t stamp = 0;
  std::uint16_t options = 0;
  std::uint16_t activation = 0;
  /// From the start of its package.
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  std::string version;
  std::size_t opaque_size = 0;
  /// NVIDIA lists names in a record's version, parted by commas: "ERoT,GPU:MODEL:". Empty if no record lists it.
  std::string name;
  /// Holds one if the image is a package itself, as in a DGX's package for its GPU tray.
  std::vector<Package> inner;
};

/// NVIDIA's block after the last image.
struct Signature {
  int major = 0;
  /// The rest is known only for major version 3.
  int minor = 0;
  int security_version = 0;
  int type = 0;
  std::uint32_t payload_size = 0;
  /// Of the key as the block holds it. Set if the package's bytes were checked against that key, which shows damage.
  /// It does not show who signed: anybody can sign again with another key.
  std::string key_sha256;
};

struct Package {
  int revision = 0;
  std::string version;
  /// "2021-12-25 00:00:00 +00:00". Empty if it gives no date.
  std::string released;
  std::uint64_t size = 0;
  std::size_t header_size = 0;
  std::uint32_t header_checksum = 0;
  /// From revision 4 on.
  std::optional<std::uint32_t> payload_checksum;
  std::vector<DeviceRecord> devices;
  std::vector<DeviceRecord> downstream_devices;
  std::vector<ComponentImage> components;
  std::optional<Signature> signature;
  /// After the last image, a signature included.
  std::uint64_t trailing_size = 0;

  /// Whether a changed byte in an image would have been noticed.
  [[nodiscard]] bool guards_images() const { return payload_checksum || (signature && !signature->key_sha256.empty()); }
};

struct Flaw {
  enum class Kind { not_a_package, truncated, altered, malformed };

  Kind kind{};
  /// Follows the file's name: "is truncated: ...".
  std::string reason;
};
constexpr auto enum_names(Flaw::Kind /*tag*/) {
  return words("not-a-package", "truncated", "altered", "malformed");
}

/// Checks all that can be checked. Only headers, of 64 KiB at most, are held in memory.
/// Throws InputError if the file cannot be read.
Result<Package, Flaw> read_package(const std::filesystem::path& file);

/// The same without the images and the signature, so it takes no time.
Result<Package, Flaw> read_package_header(const std::filesystem::path& file);

}  // namespace podwave::pldm
