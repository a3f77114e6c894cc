#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <boost/crc.hpp>

// Writes PLDM packages of any revision, sharing nothing with the reader.
namespace podwave::test {

inline std::string little(std::uint64_t value, std::size_t size) {
  std::string bytes;
  for (std::size_t at = 0; at < size; ++at) bytes += static_cast<char>(value >> (8 * at));
  return bytes;
}

inline std::string crc_of(const std::string& bytes) {
  boost::crc_32_type crc;
  crc.process_bytes(bytes.data(), bytes.size());
  return little(crc.checksum(), 4);
}

struct PackageBuilder {
  struct Record {
    std::string version;
    unsigned bitmap = 1;
    std::vector<std::pair<int, std::string>> descriptors{{1, little(5703, 4)}};
    unsigned options = 0;
    std::string data;
    std::string manifest;
  };
  struct Image {
    int identifier = 0;
    std::string version;
    std::string bytes = "some firmware";
    std::string opaque;
  };

  std::string version = "test";
  std::vector<Record> devices;
  std::vector<Image> images;
  int revision = 1;
  std::vector<Record> downstream;
  int version_type = 1;

  /// With a record of its own.
  PackageBuilder& add(const std::string& name, int identifier, const std::string& image_version) {
    devices.push_back({name, 1U << images.size()});
    images.push_back({identifier, image_version});
    return *this;
  }

  [[nodiscard]] std::size_t checksums_size() const { return revision >= 4 ? 8 : 4; }
  [[nodiscard]] std::size_t header_size() const { return fields(0).size() + checksums_size(); }

  [[nodiscard]] std::string bytes() const {
    const std::string head = fields(header_size());
    std::string payload;
    for (const Image& image : images) payload += image.bytes;
    return head + crc_of(head) + (revision >= 4 ? crc_of(payload) : "") + payload;
  }

  /// With other bytes at one place of the header, and a checksum that is right for them.
  [[nodiscard]] std::string bytes_with(std::size_t at, const std::string& others) const {
    std::string all = bytes().replace(at, others.size(), others);
    const std::size_t checked = header_size() - checksums_size();
    return all.replace(checked, 4, crc_of(all.substr(0, checked)));
  }

  [[nodiscard]] std::string records(const std::vector<Record>& list, bool is_downstream) const {
    std::string all = little(list.size(), 1);
    for (const Record& record : list) {
      std::string body = little(record.descriptors.size(), 1) + little(record.options, 4) + '\1' +
                         little(record.version.size(), 1) + little(record.data.size(), 2);
      if (revision >= 4) body += little(record.manifest.size(), 4);
      body.append(little(record.bitmap, 2)).append(record.version);
      if (is_downstream && (record.options & 1U) != 0) body += little(77, 4);
      for (const auto& [type, data] : record.descriptors)
        body.append(little(static_cast<unsigned>(type), 2)).append(little(data.size(), 2)).append(data);
      body.append(record.data).append(revision >= 4 ? record.manifest : "");
      all.append(little(body.size() + 2, 2)).append(body);
    }
    return all;
  }

  [[nodiscard]] std::string fields(std::size_t size) const {
    const std::vector<std::string> identifiers{"F018878CCB7D49439800A02F059ACA02", "1244D2648D7D4718A030FC8A56587D5A",
                                               "3119CE2FE80A4A99AF6D46F8B121F6BF", "7B291C996DB64208801B02026E463C78"};
    const auto number = static_cast<std::size_t>(revision);
    std::string all;
    for (std::size_t at = 0; at < 32; at += 2)
      all += static_cast<char>(std::stoi(identifiers.at(number - 1).substr(at, 2), nullptr, 16));
    all += little(number, 1) + little(size, 2);
    all += little(0x10000 - 330, 2) + little(0, 3) + "\x07\x08\x09\x1B\x01" + little(2026, 2) + '\0';
    all += little(16, 2) + static_cast<char>(version_type) + little(version.size(), 1) + version;
    all += records(devices, false) + (revision >= 2 ? records(downstream, true) : "") + little(images.size(), 2);
    for (const Image& image : images) {
      all += little(10, 2) + little(static_cast<unsigned>(image.identifier), 2) + little(0x01041A00, 4) + little(2, 2) +
             little(0x30, 2) + little(size, 4) + little(image.bytes.size(), 4) + '\1' +
             little(image.version.size(), 1) + image.version;
      if (revision >= 3) all.append(little(image.opaque.size(), 4)).append(image.opaque);
      size += image.bytes.size();
    }
    return all;
  }
};

}  // namespace podwave::test
