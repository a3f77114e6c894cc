#include "plans/package/header.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include <boost/crc.hpp>
#include <fmt/core.h>

#include "plans/base/text.hpp"
#include "plans/package/terms.hpp"

namespace podwave::pldm {
namespace {

using namespace std::string_view_literals;
using enum Flaw::Kind;

constexpr std::array identifiers{
    "\xF0\x18\x87\x8C\xCB\x7D\x49\x43\x98\x00\xA0\x2F\x05\x9A\xCA\x02"sv,
    "\x12\x44\xD2\x64\x8D\x7D\x47\x18\xA0\x30\xFC\x8A\x56\x58\x7D\x5A"sv,
    "\x31\x19\xCE\x2F\xE8\x0A\x4A\x99\xAF\x6D\x46\xF8\xB1\x21\xF6\xBF"sv,
    "\x7B\x29\x1C\x99\x6D\xB6\x42\x08\x80\x1B\x02\x02\x6E\x46\x3C\x78"sv,
};
constexpr std::size_t identifier_size = 16;
/// The identifier, the revision and the header's size.
constexpr std::size_t opening_size = identifier_size + 3;

/// A file that nearly starts with an identifier is a damaged package rather than an image of another kind.
int revision_of(std::string_view opening) {
  if (opening.empty()) throw Refusal{not_a_package, "it is empty"};
  const std::string_view start = opening.substr(0, identifier_size);
  for (std::size_t index = 0; index < identifiers.size(); ++index) {
    const std::size_t wrong = std::inner_product(start.begin(), start.end(), identifiers.at(index).begin(),
                                                 std::size_t{0}, std::plus{}, std::not_equal_to{});
    if (wrong == 0 && opening.size() < opening_size)
      throw Refusal{truncated, fmt::format("it has only {}", count_of(opening.size(), "byte"))};
    if (wrong == 0) return static_cast<int>(index) + 1;
    if (start.size() == identifier_size && wrong <= 4)
      throw Refusal{altered, fmt::format("its identifier is wrong in {}", count_of(wrong, "byte"))};
  }
  throw Refusal{not_a_package, "it does not start with the identifier of revision 1, 2, 3 or 4"};
}

std::string read_time(Cursor& header) {
  const int offset = header.little<std::int16_t>();
  header.take(3);  // Microseconds.
  std::array<int, 5> rising{};
  for (int& field : rising) field = header.little<std::uint8_t>();
  const auto [second, minute, hour, day, month] = rising;
  const int year = header.little<std::uint16_t>();
  header.take(1);  // Resolution.
  if (year == 0) return "";
  return fmt::format("{:04}-{:02}-{:02} {:02}:{:02}:{:02} {}{:02}:{:02}", year, month, day, hour, minute, second,
                     offset < 0 ? '-' : '+', std::abs(offset) / 60, std::abs(offset) % 60);
}

Descriptor read_descriptor(Cursor& record, const std::string& record_name) {
  Descriptor descriptor{.type = record.little<std::uint16_t>()};
  Cursor value{record.take(record.little<std::uint16_t>()), "a descriptor of " + record_name};
  if (descriptor.type == vendor_defined) descriptor.title = value.text();
  if (const auto size = size_of_descriptor(descriptor.type); size && *size != value.left())
    value.refuse(fmt::format("has {} for a {}, not {}", count_of(value.left(), "byte"), name_of(descriptor), *size));
  descriptor.data = value.take(value.left());
  return descriptor;
}

struct Layout {
  int revision = 0;
  std::size_t bitmap_size = 0;
  bool is_downstream = false;
};

DeviceRecord read_record(Cursor& header, const Layout& layout, const std::string& name) {
  const std::size_t size = header.little<std::uint16_t>();
  if (size < 2 || size - 2 > header.left()) header.refuse(fmt::format("has no room for {}, of {} bytes", name, size));
  Cursor fields{header.take(size - 2), name};
  const unsigned descriptors = fields.little<std::uint8_t>();
  DeviceRecord record{.options = fields.little<std::uint32_t>()};
  const auto version_type = fields.little<std::uint8_t>();
  const auto version_size = fields.little<std::uint8_t>();
  record.package_data_size = fields.little<std::uint16_t>();
  if (layout.revision >= 4) record.manifest_size = fields.little<std::uint32_t>();
  const std::string_view bitmap = fields.take(layout.bitmap_size);
  for (std::size_t bit = 0; bit < 8 * bitmap.size(); ++bit) {
    if ((static_cast<unsigned char>(bitmap[bit / 8]) >> (bit % 8) & 1U) != 0)
      record.components.push_back(static_cast<std::uint16_t>(bit));
  }
  record.version = fields.text(version_type, version_size);
  if (layout.is_downstream && (record.options & 1U) != 0) record.stamp = fields.little<std::uint32_t>();
  if (descriptors == 0) fields.refuse("has no descriptor");
  while (record.descriptors.size() < descriptors) record.descriptors.push_back(read_descriptor(fields, name));
  fields.take(record.package_data_size);
  fields.take(record.manifest_size);
  if (fields.left() > 0) fields.refuse(fmt::format("is {} longer than its fields", count_of(fields.left(), "byte")));
  return record;
}

std::vector<DeviceRecord> read_records(Cursor& header, const Layout& layout) {
  std::vector<DeviceRecord> records(header.little<std::uint8_t>());
  for (std::size_t index = 0; index < records.size(); ++index) {
    records[index] =
        read_record(header, layout, fmt::format("{} record {}", layout.is_downstream ? "downstream" : "device", index));
  }
  return records;
}

ComponentImage read_component(Cursor& header, int revision) {
  ComponentImage image;
  image.classification = header.little<std::uint16_t>();
  image.identifier = header.little<std::uint16_t>();
  image.stamp = header.little<std::uint32_t>();
  image.options = header.little<std::uint16_t>();
  image.activation = header.little<std::uint16_t>();
  image.offset = header.little<std::uint32_t>();
  image.size = header.little<std::uint32_t>();
  image.version = header.text();
  if (revision >= 3) image.opaque_size = header.take(header.little<std::uint32_t>()).size();
  return image;
}

void read_areas(Cursor header, Package& package) {
  header.take(opening_size);
  package.released = read_time(header);
  const std::size_t bits = header.little<std::uint16_t>();
  if (bits % 8 != 0) header.refuse(fmt::format("has bitmaps of {} bits, which is no multiple of 8", bits));
  package.version = header.text();
  package.devices = read_records(header, {package.revision, bits / 8, false});
  if (package.revision >= 2) package.downstream_devices = read_records(header, {package.revision, bits / 8, true});
  const std::size_t count = header.little<std::uint16_t>();
  while (package.components.size() < count) package.components.push_back(read_component(header, package.revision));
  if (header.left() > 0) header.refuse(fmt::format("is {} longer than its fields", count_of(header.left(), "byte")));
  if (package.devices.empty() && package.downstream_devices.empty()) header.refuse("names no device");
  if (count == 0) header.refuse("lists no component");
}

void require_listed_components(const std::vector<DeviceRecord>& records, std::size_t count) {
  for (const DeviceRecord& record : records) {
    if (record.components.empty() || record.components.back() < count) continue;
    throw Refusal{malformed, fmt::format("a record asks for component {}, but the last one is {}",
                                         record.components.back(), count - 1)};
  }
}

void name_components(Package& package) {
  for (const DeviceRecord& record : package.devices) {
    const auto names = split(record.version, ',');
    for (std::size_t at = 0; at < record.components.size(); ++at) {
      std::string& name = package.components[record.components[at]].name;
      const std::size_t which = names.size() == 1 ? 0 : at;
      if (name.empty() && which < names.size()) name = trim(names[which]);
    }
  }
}

/// Returns where the last one ends.
std::uint64_t require_images_inside(const Package& package) {
  std::uint64_t end = package.header_size;
  for (std::size_t index = 0; index < package.components.size(); ++index) {
    const ComponentImage& image = package.components[index];
    if (image.offset < package.header_size)
      throw Refusal{malformed, fmt::format("component {} starts inside the header", index)};
    end = std::max(end, image.offset + image.size);
  }
  if (end <= package.size) return end;
  throw Refusal{truncated, fmt::format("its images end at byte {}, but it has only {}", with_commas(end),
                                       with_commas(package.size))};
}

}  // namespace

bool has_identifier(const Stretch& package) {
  return std::ranges::count(identifiers, package.part(0, identifier_size).bytes()) > 0;
}

Package read_header(const Stretch& package) {
  const std::string opening = package.part(0, opening_size).bytes();
  Package read{.revision = revision_of(opening), .size = package.size};
  Cursor fields{std::string_view{opening}.substr(identifier_size), "the header"};
  if (const int stated = fields.little<std::uint8_t>(); stated != read.revision) {
    throw Refusal{altered,
                  fmt::format("it says revision {}, but has the identifier of revision {}", stated, read.revision)};
  }
  read.header_size = fields.little<std::uint16_t>();
  const std::size_t checksums_size = read.revision >= 4 ? 8 : 4;
  if (read.header_size < opening_size + checksums_size)
    throw Refusal{altered, fmt::format("its header is said to have only {}", count_of(read.header_size, "byte"))};
  if (read.header_size > package.size) {
    throw Refusal{truncated, fmt::format("its header is said to have {} bytes, but the whole has only {}",
                                         with_commas(read.header_size), with_commas(package.size))};
  }

  const std::string bytes = package.part(0, read.header_size).bytes();
  Cursor header{bytes, "the header"};
  const std::string_view checked = header.take(bytes.size() - checksums_size);
  read.header_checksum = header.little<std::uint32_t>();
  if (read.revision >= 4) read.payload_checksum = header.little<std::uint32_t>();
  boost::crc_32_type crc;
  crc.process_bytes(checked.data(), checked.size());
  if (crc.checksum() != read.header_checksum) {
    throw Refusal{altered, fmt::format("the header's checksum is {:08x}, but its bytes give {:08x}",
                                       read.header_checksum, crc.checksum())};
  }

  read_areas({checked, "the header"}, read);
  require_listed_components(read.devices, read.components.size());
  require_listed_components(read.downstream_devices, read.components.size());
  name_components(read);
  read.trailing_size = package.size - require_images_inside(read);
  return read;
}

}  // namespace podwave::pldm
