#include "adapters/emulator/package.hpp"

#include <boost/crc.hpp>
#include <catch2/catch.hpp>

#include "tests/adapters/emulator/rack.hpp"
#include "tests/support/skipping.hpp"

namespace podwave::emulator::testing {
namespace {

TEST_CASE("the package reader reads NVIDIA's own test packages") {
  const auto folder = test::capture_or_skip("nvidia/fwpkg");
  if (!folder) return;
  const std::string bytes = read_file(*folder / GENERATE("rev1-unsigned.fwpkg", "rev1-signed-v3.fwpkg"));
  const auto package = read_package(bytes, bytes.size());
  REQUIRE(package);
  CHECK(package->version == "VersionString1");
  REQUIRE(package->components.size() == 1);
  CHECK(package->components[0].identifier == 100);
  CHECK(package->components[0].name == "VersionString2");
  CHECK(package->components[0].version == "VersionString3");
  CHECK_FALSE(package->components[0].stamp);
}

TEST_CASE("a package is read back as written, and not at all if a byte is wrong or missing") {
  const std::string header = package_header({"P1", {{0x10, 7, "one", "BMC"}, {0xFF00, {}, "two", "ERoT"}}}, 5000);
  const auto package = read_package(header, 5000);
  REQUIRE(package);
  CHECK(package->components.at(0).stamp == 7);
  CHECK(package->components.at(1).name == "ERoT");
  CHECK(package->components.at(1).version == "two");
  CHECK_FALSE(read_package(header, 4999));
  for (std::size_t at = 0; at < header.size(); ++at) {
    std::string spoilt = header;
    spoilt[at] = static_cast<char>(spoilt[at] ^ 0x10);
    CHECK_FALSE(read_package(spoilt, 5000));
    CHECK_FALSE(read_package(header.substr(0, at), 5000));
  }
}

TEST_CASE("the package reader steps over what later revisions add") {
  using namespace std::string_literals;
  const auto [revision, identifier] = GENERATE(table<int, std::string>({
      {2, "\x12\x44\xD2\x64\x8D\x7D\x47\x18\xA0\x30\xFC\x8A\x56\x58\x7D\x5A"},
      {3, "\x31\x19\xCE\x2F\xE8\x0A\x4A\x99\xAF\x6D\x46\xF8\xB1\x21\xF6\xBF"},
      {4, "\x7B\x29\x1C\x99\x6D\xB6\x42\x08\x80\x1B\x02\x02\x6E\x46\x3C\x78"},
  }));
  const auto number = [](std::uint64_t value, std::size_t size) {
    std::string bytes;
    for (; bytes.size() < size; value /= 256) bytes += static_cast<char>(value % 256);
    return bytes;
  };
  const std::string record = number(0, 5) + "\1\3"s + number(0, revision == 4 ? 6 : 2) + "\2GPU";
  const std::string component = number(10, 2) + number(0xC000, 2) + number(5, 8) + number(900, 4) + number(100, 4) +
                                "\1\2v9" + (revision >= 3 ? number(2, 4) + "xx" : "");
  const std::string body = number(0, 13) + number(8, 2) + "\1\1P\1" + number(record.size() + 2, 2) + record + "\1" +
                           number(5, 2) + "any" + number(2, 2) + component + component;
  std::string header = identifier + number(revision, 1) + number(19 + body.size() + (revision == 4 ? 8 : 4), 2) + body;
  boost::crc_32_type crc;
  crc.process_bytes(header.data(), header.size());
  header += number(crc.checksum(), 8);

  const auto package = read_package(header, 1000);
  REQUIRE(package);
  CHECK(package->components.at(1).name == "GPU");
  CHECK(package->components.at(1).version == "v9");
  CHECK(package->components.at(1).stamp == 5);
}

TEST_CASE("lab images are small, differ between generations, and never share a name unless they are equal") {
  const ScratchFolder folder;
  std::map<std::filesystem::path, std::string> written;
  for (const Model model : {Model::gb200_nvl72, Model::gb300_nvl72}) {
    std::map<std::string, Versions> versions;
    for (const Generation generation : {Generation::old_release, Generation::new_release}) {
      for (const LabComponent& component : write_lab_images(folder.path(), model, generation, ImageSize::small)) {
        CHECK(std::exchange(versions[component.name], component.versions) != component.versions);
        CHECK(component.image.empty() != component.packages.empty());
        if (component.image.empty()) continue;
        const std::string bytes = read_file(component.image);
        CHECK((bytes.size() >= 32768 && bytes.size() <= 65536));
        CHECK((written.try_emplace(component.image, bytes).first->second == bytes));
      }
    }
    CHECK(versions.size() == 11);
  }
}

TEST_CASE("devices start on the versions of the lab's old release") {
  SiteSpec spec = small_site();
  spec.pods[0].model = GENERATE(Model::gb200_nvl72, Model::gb300_nvl72);
  Rack rack(spec);
  for (const LabComponent& component :
       write_lab_images(rack.folder().path(), spec.pods[0].model, Generation::old_release, ImageSize::small)) {
    const std::map<char, std::string> devices{{'c', "a1"}, {'s', "as1"}, {'p', "ap1"}};
    const DeviceTruth truth = rack.truth(devices.at(component.name.front()));
    CHECK(truth.running.at(component.name) == component.versions.front().second);
  }
}

}  // namespace
}  // namespace podwave::emulator::testing
