#include "plans/package/package.hpp"

#include <boost/crc.hpp>
#include <fcntl.h>
#include <fmt/core.h>

#include "plans/package/header.hpp"
#include "plans/package/signature.hpp"

namespace podwave::pldm {
namespace {

/// Images may overlap, so without a limit a small file could ask for thousands of headers.
constexpr int most_inner_packages = 8;

/// DSP0267 counts to the end of the file. A signature that was appended afterwards cannot have been counted.
void require_payload_checksum(const Stretch& bytes, const Package& package, std::uint32_t stated) {
  boost::crc_32_type crc;
  const auto add = [&](std::string_view piece) { crc.process_bytes(piece.data(), piece.size()); };
  const std::uint64_t images_end = package.size - package.trailing_size;
  bytes.part(0, images_end).part(package.header_size).stream(add);
  if (package.signature && crc.checksum() == stated) return;
  bytes.part(images_end).stream(add);
  if (crc.checksum() == stated) return;
  throw Refusal{Flaw::Kind::altered,
                fmt::format("the payload's checksum is {:08x}, but its bytes give {:08x}", stated, crc.checksum())};
}

Package read_checked(const Stretch& bytes) {
  Package package = read_header(bytes);
  package.signature = read_signature(bytes, package.size - package.trailing_size);
  if (package.payload_checksum) require_payload_checksum(bytes, package, *package.payload_checksum);
  return package;
}

Result<Package, Flaw> read_whole(const Stretch& bytes) {
  Package package = read_checked(bytes);
  int left = most_inner_packages;
  for (std::size_t index = 0; index < package.components.size() && left > 0; ++index) {
    ComponentImage& image = package.components[index];
    const Stretch part = bytes.part(image.offset, image.size);
    if (!has_identifier(part)) continue;
    --left;
    try {
      image.inner.push_back(read_checked(part));
    } catch (const Refusal& refusal) {
      return Flaw{refusal.flaw().kind, fmt::format("holds a package, as component {}, that {}", index, refusal.what())};
    }
  }
  return package;
}

template <class Read>
Result<Package, Flaw> read_from(const std::filesystem::path& file, Read read) {
  // Without O_NONBLOCK, opening a named pipe would wait for ever.
  const podwave::Descriptor source{open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
  try {
    return read(Stretch::of(source, file));
  } catch (const Refusal& refusal) {
    return refusal.flaw();
  }
}

}  // namespace

Result<Package, Flaw> read_package(const std::filesystem::path& file) {
  return read_from(file, read_whole);
}

Result<Package, Flaw> read_package_header(const std::filesystem::path& file) {
  return read_from(file, read_header);
}

}  // namespace podwave::pldm
