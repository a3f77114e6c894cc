#include "adapters/emulator/package.hpp"

#include <catch2/catch.hpp>

#include "tests/adapters/emulator/rack.hpp"
#include "tests/support/skipping.hpp"

namespace podwave::emulator::testing {
namespace {

TEST_CASE("The package reader reads NVIDIA's own test packages") {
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

TEST_CASE("A package is read back as written, and not at all if a byte is wrong or missing") {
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

TEST_CASE("Lab images are small, differ between generations, and never share a name unless they are equal") {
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
    CHECK(versions.size() == 7);
  }
}

TEST_CASE("Devices start on the versions of the lab's old release") {
  SiteSpec spec = small_site();
  spec.pods[0].model = GENERATE(Model::gb200_nvl72, Model::gb300_nvl72);
  Rack rack(spec);
  for (const LabComponent& component :
       write_lab_images(rack.folder().path(), spec.pods[0].model, Generation::old_release, ImageSize::small)) {
    const DeviceTruth truth = rack.truth(component.name.starts_with("compute") ? "a1" : "as1");
    CHECK(truth.running.at(component.name) == component.versions.front().second);
  }
}

}  // namespace
}  // namespace podwave::emulator::testing
