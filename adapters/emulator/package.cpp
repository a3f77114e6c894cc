#include "adapters/emulator/package.hpp"

#include <array>

#include <boost/crc.hpp>

#include "plans/base/text.hpp"

namespace podwave::emulator {
namespace {

using namespace std::string_view_literals;

constexpr std::array revision_identifiers{
    "\xF0\x18\x87\x8C\xCB\x7D\x49\x43\x98\x00\xA0\x2F\x05\x9A\xCA\x02"sv,
    "\x12\x44\xD2\x64\x8D\x7D\x47\x18\xA0\x30\xFC\x8A\x56\x58\x7D\x5A"sv,
    "\x31\x19\xCE\x2F\xE8\x0A\x4A\x99\xAF\x6D\x46\xF8\xB1\x21\xF6\xBF"sv,
    "\x7B\x29\x1C\x99\x6D\xB6\x42\x08\x80\x1B\x02\x02\x6E\x46\x3C\x78"sv,
};
constexpr std::size_t release_time_size = 13;
constexpr std::uint32_t no_stamp = 0xFFFFFFFF;

std::uint32_t checksum(std::string_view bytes) {
  boost::crc_32_type crc;
  crc.process_bytes(bytes.data(), bytes.size());
  return crc.checksum();
}

/// Past the end it gives zeros, and remembers.
class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  std::string_view take(std::size_t size) {
    ran_out_ = ran_out_ || size > rest_.size();
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }
  std::uint32_t number(std::size_t size) {
    std::uint32_t value = 0;
    unsigned shift = 0;
    for (const char byte : take(size)) {
      value |= std::uint32_t{static_cast<unsigned char>(byte)} << shift;
      shift += 8;
    }
    return value;
  }
  std::string text() {
    take(1);
    return printable(take(number(1)));
  }
  /// A record that begins with its own length.
  Reader record() { return Reader(take(std::size_t{number(2)} - 2)); }
  [[nodiscard]] bool ran_out() const { return ran_out_; }

 private:
  std::string_view rest_;
  bool ran_out_ = false;
};

/// Gives `names`, by component, the words of a device record's image set.
bool read_device_record(Reader record, unsigned revision, std::vector<std::string>& names) {
  record.take(1 + 4 + 1);  // Descriptor count, options, string type.
  const std::size_t set_size = record.number(1);
  record.take(revision >= 4 ? 2 + 4 : 2);  // Lengths of the package data and the manifest.
  const std::string_view bitmap = record.take(names.size() / 8);
  const auto set = split(record.take(set_size), ',');
  if (record.ran_out()) return false;
  std::size_t listed = 0;
  for (std::size_t index = 0; index < names.size() && listed < set.size(); ++index) {
    if ((static_cast<unsigned char>(bitmap[index / 8]) >> (index % 8) & 1U) == 0) continue;
    if (names[index].empty()) names[index] = printable(set[listed]);
    ++listed;
  }
  return true;
}

void put(std::string& bytes, std::uint64_t value, std::size_t size) {
  for (std::size_t index = 0; index < size; ++index) bytes += static_cast<char>(value >> (8 * index) & 0xFF);
}

void put_text(std::string& bytes, std::string_view text) {
  put(bytes, 1, 1);  // ASCII.
  put(bytes, text.size(), 1);
  bytes += text;
}

std::string device_record(const Package& package, std::size_t bitmap_size) {
  std::vector<std::string> names;
  std::string bitmap(bitmap_size, '\0');
  for (const Package::Component& component : package.components) {
    bitmap[names.size() / 8] = static_cast<char>(bitmap[names.size() / 8] | 1 << (names.size() % 8));
    names.push_back(component.name);
  }
  const std::string set = join(names, ",");
  std::string record;
  put(record, 1, 1);  // One descriptor.
  put(record, 0, 4);
  put(record, 1, 1);
  put(record, set.size(), 1);
  put(record, 0, 2);
  record += bitmap + set;
  put(record, 0x0001, 2);  // The descriptor: NVIDIA's IANA enterprise number.
  put(record, 4, 2);
  put(record, 5703, 4);
  return record;
}

std::string header_of_size(const Package& package, std::uint64_t file_size, std::size_t header_size) {
  const std::size_t count = package.components.size();
  const std::size_t bitmap_size = (count + 7) / 8;
  std::string bytes(revision_identifiers[0]);
  put(bytes, 1, 1);
  put(bytes, header_size, 2);
  bytes.append(release_time_size, '\0');
  put(bytes, bitmap_size * 8, 2);
  put_text(bytes, package.version);

  const std::string record = device_record(package, bitmap_size);
  put(bytes, 1, 1);
  put(bytes, record.size() + 2, 2);
  bytes += record;

  put(bytes, count, 2);
  std::uint64_t offset = header_size;
  std::size_t left = count;
  for (const Package::Component& component : package.components) {
    const std::uint64_t size = (file_size - offset) / left--;
    put(bytes, 0x000A, 2);  // Classification: firmware.
    put(bytes, component.identifier, 2);
    put(bytes, component.stamp.value_or(no_stamp), 4);
    put(bytes, component.stamp ? 2 : 0, 2);
    put(bytes, 1U << 5, 2);  // Activated by an AC power cycle.
    put(bytes, offset, 4);
    put(bytes, size, 4);
    put_text(bytes, component.version);
    offset += size;
  }
  put(bytes, checksum(bytes), 4);
  return bytes;
}

}  // namespace

std::optional<Package> read_package(std::string_view head, std::uint64_t file_size) {
  Reader start(head);
  const std::string_view identifier = start.take(16);
  const unsigned revision = start.number(1);
  const std::size_t header_size = start.number(2);
  if (revision < 1 || revision > revision_identifiers.size()) return {};
  const std::size_t checksums_size = revision >= 4 ? 8 : 4;
  if (identifier != revision_identifiers.at(revision - 1)) return {};
  if (header_size > head.size() || header_size < checksums_size) return {};
  const std::string_view checked = head.substr(0, header_size - checksums_size);
  if (Reader(head.substr(checked.size())).number(4) != checksum(checked)) return {};

  Reader reader(checked);
  reader.take(16 + 1 + 2 + release_time_size);
  std::vector<std::string> names(reader.number(2));
  if (names.size() % 8 != 0) return {};
  Package package{.version = reader.text()};
  for (unsigned left = reader.number(1); left > 0; --left) {
    if (!read_device_record(reader.record(), revision, names)) return {};
  }
  for (unsigned left = revision >= 2 ? reader.number(1) : 0; left > 0; --left) reader.record();

  const std::size_t count = reader.number(2);
  for (std::size_t index = 0; index < count; ++index) {
    Package::Component& component = package.components.emplace_back();
    reader.take(2);
    component.identifier = static_cast<std::uint16_t>(reader.number(2));
    if (const std::uint32_t stamp = reader.number(4); stamp != no_stamp) component.stamp = stamp;
    reader.take(2 + 2);
    const std::uint64_t offset = reader.number(4);
    if (offset < header_size || offset + reader.number(4) > file_size) return {};
    component.version = reader.text();
    if (revision >= 3) reader.take(reader.number(4));
    if (index < names.size()) component.name = names[index];
  }
  if (reader.ran_out()) return {};
  return package;
}

std::string package_header(const Package& package, std::uint64_t file_size) {
  // The header holds its own size, on which no field's width depends.
  return header_of_size(package, file_size, header_of_size(package, file_size, 0).size());
}

}  // namespace podwave::emulator
