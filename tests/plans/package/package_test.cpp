#include "plans/package/package.hpp"

#include <algorithm>
#include <fstream>

#include <catch2/catch.hpp>
#include <openssl/evp.h>
#include <openssl/pem.h>
#include <sys/stat.h>

#include "plans/base/files.hpp"
#include "plans/package/terms.hpp"
#include "tests/plans/package/builder.hpp"
#include "tests/support/skipping.hpp"

namespace podwave::test {
namespace {

using namespace std::string_literals;
using Catch::Matchers::Contains;
using Kind = pldm::Flaw::Kind;

Result<pldm::Package, pldm::Flaw> read(const std::string& bytes) {
  static const ScratchFolder folder;
  std::ofstream{folder / "package", std::ios::binary} << bytes;
  return pldm::read_package(folder / "package");
}

pldm::Flaw flaw_of(const std::string& bytes) {
  const auto package = read(bytes);
  REQUIRE_FALSE(package);
  return package.error();
}

std::string flipped(std::string bytes, std::size_t at, int mask = 0xFF) {
  bytes.at(at) = static_cast<char>(bytes.at(at) ^ mask);
  return bytes;
}

PackageBuilder full_package(int revision) {
  PackageBuilder built{.version = "GB200-P4975_0004", .revision = revision};
  built.devices = {
      {"ERoT,HMC::", 0b011, {{0, little(0x10DE, 2)}, {0xFFFF, "\1\5APSKU\xB3\0\0\x10"s}}, 1, "data", "manifest"},
      {"ERoT,GPU:GB100:", 0b101, {{0x7777, "odd"}}}};
  built.downstream = {{"1.2", 0b100, {{2, std::string(16, 'u')}}, 1, "da", "man"}, {"", 0b100}};
  built.images = {{0xFF00, "01.04", "erot"}, {0x10, "25.06-A", "controller", "opaque"}, {0xC000, "97.00", "gpu"}};
  return built;
}

std::string big(std::uint64_t value, std::size_t size) {
  std::string bytes = little(value, size);
  std::ranges::reverse(bytes);
  return bytes;
}

/// As NVIDIA does, with a new key.
std::string signed_copy(const std::string& package) {
  EVP_PKEY* key = EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-384");
  BIO* sink = BIO_new(BIO_s_mem());
  PEM_write_bio_PUBKEY(sink, key);
  std::string pem(1000, '\0');
  pem.resize(static_cast<std::size_t>(BIO_read(sink, pem.data(), 1000)));
  std::string all = package + "\x5F\x32\xCB\x08\3\1\2" + big(18 + pem.size(), 2) + big(package.size(), 4) + '\0' +
                    big(16, 2) + big(pem.size(), 2) + pem;
  EVP_MD_CTX* context = EVP_MD_CTX_new();
  EVP_DigestSignInit(context, nullptr, EVP_sha384(), nullptr, key);
  EVP_DigestSignUpdate(context, all.data(), all.size());
  std::vector<unsigned char> signature(200);
  std::size_t size = signature.size();
  EVP_DigestSignFinal(context, signature.data(), &size);
  EVP_MD_CTX_free(context);
  BIO_free(sink);
  EVP_PKEY_free(key);
  signature.resize(size);
  all += big(size, 2) + std::string(signature.begin(), signature.end());
  all.resize(package.size() + 1024);
  return all;
}

void check_cuts_are_refused(const std::string& bytes, std::size_t from, std::size_t to) {
  for (std::size_t size = from; size < to; ++size) {
    CAPTURE(size);
    const pldm::Flaw flaw = flaw_of(bytes.substr(0, size));
    if (size > 0) REQUIRE(flaw.reason.starts_with("is truncated: "));
  }
}

void check_flips_are_refused(const std::string& bytes, std::size_t from, std::size_t to) {
  for (std::size_t at = from; at < to; ++at) {
    CAPTURE(at);
    // A header's size that has grown cannot be told from a file that has shrunk.
    const Kind kind = flaw_of(flipped(bytes, at, 1 << (at % 8))).kind;
    REQUIRE((kind == Kind::altered || (kind == Kind::truncated && (at == 17 || at == 18))));
  }
}

}  // namespace

// The values are those that NVIDIA's own unpacker prints.
TEST_CASE("the package reader agrees with NVIDIA's samples", "[long]") {
  const auto folder = capture_or_skip("nvidia/fwpkg");
  if (!folder) return;
  const bool is_signed = GENERATE(false, true);
  const std::string bytes = read_file(*folder / (is_signed ? "rev1-signed-v3.fwpkg" : "rev1-unsigned.fwpkg"));
  const auto package = read(bytes);
  REQUIRE(package);
  CHECK(package->revision == 1);
  CHECK(package->version == "VersionString1");
  CHECK(package->released == "2021-12-25 00:00:00 +00:00");
  CHECK(package->header_size == 139);
  CHECK(package->header_checksum == 1836231664);
  REQUIRE(package->devices.size() == 1);
  const pldm::DeviceRecord& device = package->devices.front();
  CHECK(device.version == "VersionString2");
  CHECK(device.options == 1);
  CHECK(device.components == std::vector<std::uint16_t>{0});
  REQUIRE(device.descriptors.size() == 1);
  CHECK(name_of(device.descriptors.front()) == "UUID");
  CHECK(value_of(device.descriptors.front()) == "0x162023c93ec5411595f448701d49d675");
  REQUIRE(package->components.size() == 1);
  const pldm::ComponentImage& image = package->components.front();
  CHECK((image.classification == 10 && image.identifier == 100 && image.stamp == 0xFFFFFFFF));
  CHECK((image.options == 0 && image.activation == 0 && image.offset == 139 && image.size == 1024));
  CHECK(image.version == "VersionString3");
  CHECK(package->guards_images() == is_signed);
  REQUIRE(package->signature.has_value() == is_signed);

  check_cuts_are_refused(bytes, 0, 1163);
  check_flips_are_refused(bytes, 0, 139);
  if (!is_signed) return;
  CHECK((package->signature.value().major == 3 && package->signature.value().payload_size == 1163));
  check_cuts_are_refused(bytes, 1164, bytes.size());
  for (const std::size_t at : {139U, 600U, 1162U, 1163U, 1169U, 1250U, 1420U})
    check_flips_are_refused(bytes, at, at + 1);
}

TEST_CASE("packages of all four revisions are read whole") {
  const int revision = GENERATE(1, 2, 3, 4);
  const PackageBuilder built = full_package(revision);
  const auto package = read(built.bytes());
  REQUIRE(package);
  CHECK(package->revision == revision);
  CHECK(package->released == "2026-01-27 09:08:07 -05:30");
  CHECK(package->guards_images() == (revision == 4));
  REQUIRE(package->devices.size() == 2);
  const pldm::DeviceRecord& first = package->devices.front();
  CHECK((first.package_data_size == 4 && first.manifest_size == (revision == 4 ? 8 : 0) && !first.stamp));
  CHECK((name_of(first.descriptors.at(0)) == "PCI vendor" && value_of(first.descriptors.at(0)) == "0x10de"));
  CHECK((name_of(first.descriptors.at(1)) == "APSKU" && value_of(first.descriptors.at(1)) == "0xb3000010"));
  CHECK(name_of(package->devices.back().descriptors.at(0)) == "type 0x7777");
  CHECK(package->devices.back().components == std::vector<std::uint16_t>{0, 2});
  REQUIRE(package->downstream_devices.size() == (revision >= 2 ? 2 : 0));
  if (revision >= 2) {
    CHECK((package->downstream_devices[0].version == "1.2" && package->downstream_devices[0].stamp == 77U));
    CHECK_FALSE(package->downstream_devices[1].stamp);
  }
  REQUIRE(package->components.size() == 3);
  const pldm::ComponentImage& image = package->components[1];
  CHECK((image.name == "HMC::" && image.identifier == 0x10 && image.version == "25.06-A" && image.stamp == 0x01041A00));
  CHECK(image.opaque_size == (revision >= 3 ? 6 : 0));
  CHECK(built.bytes().substr(image.offset, image.size) == "controller");
  CHECK(activations_of(image) == std::vector<std::string>{"DC power cycle", "AC power cycle"});
  CHECK((package->components[0].name == "ERoT" && package->components[2].name == "GPU:GB100:"));
}

TEST_CASE("every cut of a package, and every changed byte that a checksum covers, is refused", "[long]") {
  const PackageBuilder built = full_package(GENERATE(1, 2, 3, 4));
  const std::string bytes = built.bytes();
  check_cuts_are_refused(bytes, 0, bytes.size());
  check_flips_are_refused(bytes, 0, built.revision == 4 ? bytes.size() : built.header_size());
  CHECK_THAT(flaw_of(flipped(bytes, 40)).reason, Contains("the header's checksum"));
  if (built.revision == 4) {
    CHECK_THAT(flaw_of(flipped(bytes, bytes.size() - 1)).reason, Contains("the payload's checksum"));
    CHECK(flaw_of(bytes + "more").kind == Kind::altered);
  } else {
    CHECK_FALSE(read(flipped(bytes, bytes.size() - 1))->guards_images());
    CHECK(read(bytes + "more")->trailing_size == 4);
  }
}

TEST_CASE("a package's signature shows a changed image") {
  const PackageBuilder built = full_package(GENERATE(1, 4));
  const std::size_t end = built.bytes().size();
  const std::string bytes = signed_copy(built.bytes());
  const auto package = read(bytes);
  REQUIRE(package);
  CHECK(package->guards_images());
  CHECK((package->signature.value().minor == 1 && package->signature.value().security_version == 2));
  check_flips_are_refused(bytes, built.header_size(), end + 4);
  CHECK_THAT(flaw_of(flipped(bytes, end - 1)).reason, Contains("do not match its signature"));
  CHECK_THAT(flaw_of(bytes.substr(0, bytes.size() - 16)).reason, Contains("truncated") && Contains("1,008 bytes"));
  CHECK(flaw_of(bytes + "x").kind == Kind::altered);
  CHECK(flaw_of(flipped(bytes, end + 14)).kind == Kind::malformed);
  // A later form of the block is not held against the package, and vouches for nothing.
  CHECK(read(flipped(bytes, end + 4, 7))->signature.value().key_sha256.empty());
}

TEST_CASE("a package with a right checksum and wrong fields is refused") {
  PackageBuilder built = PackageBuilder{}.add("BMC", 0x10, "1.0");
  const auto reason = [&](std::size_t at, const std::string& bytes) {
    return flaw_of(built.bytes_with(at, bytes)).reason;
  };
  const std::size_t record = 41;
  const std::size_t image = built.header_size() - 4 - 25;
  CHECK_THAT(reason(16, "\2"), Contains("says revision 2"));
  CHECK_THAT(reason(32, little(9, 2)), Contains("no multiple of 8"));
  CHECK_THAT(reason(34, "\6"), Contains("unknown type 6"));
  CHECK_THAT(reason(record, little(1, 2)), Contains("no room for device record 0"));
  CHECK_THAT(reason(record, little(60'000, 2)), Contains("no room for device record 0"));
  CHECK_THAT(reason(record + 2, "\0"s), Contains("has no descriptor"));
  CHECK_THAT(reason(record + 2, "\xFF"), Contains("device record 0 is too short"));
  CHECK_THAT(reason(record + 11, "\3"), Contains("asks for component 1"));
  CHECK_THAT(reason(record + 16, "\2"), Contains("4 bytes for a UUID, not 16"));
  CHECK_THAT(reason(image - 2, little(0xFFFF, 2)), Contains("the header is too short"));
  CHECK_THAT(reason(image - 2, little(0, 2)), Contains("25 bytes longer than its fields"));
  CHECK_THAT(reason(image + 12, little(20, 4)), Contains("starts inside the header"));
  CHECK_THAT(reason(image + 12, std::string(8, '\xFF')), Contains("end at byte 8,589,934,590"));
  built.devices.clear();
  CHECK_THAT(flaw_of(built.bytes()).reason, Contains("names no device"));
}

TEST_CASE("whatever a package's header says, its images lie inside it") {
  const PackageBuilder built = full_package(4);
  std::size_t accepted = 0;
  for (std::size_t at = 19; at < built.header_size() - 8; ++at) {
    for (const char byte : {'\0', '\xFF'}) {
      const auto package = read(built.bytes_with(at, {byte}));
      if (!package) continue;
      ++accepted;
      for (const pldm::ComponentImage& image : package->components) REQUIRE(image.offset + image.size <= package->size);
    }
  }
  CHECK(accepted > 0);
}

TEST_CASE("a package's strings of any type become printable text") {
  const auto [type, bytes, text] = GENERATE(table<int, std::string, std::string>({
      {0, "1.0\0\0"s, "1.0"},
      {1, "a\x1b[2J\nb\xFF", "a\\x1b[2J b\\xff"},
      {2, "caf\xC3\xA9", "café"},
      {3, "\xFF\xFE"s + "1\0\xE9\0"s, "1é"},
      {3, "\0001\0\xE9"s, "1é"},
      {4, "\xAC\x20\x3D\xD8\x00\xDE"s, "€\xF0\x9F\x98\x80"},
      {5, "\0\x1b\xD8\x3D\0"s, R"(\x1b\xed\xa0\xbd\xff)"},
  }));
  CHECK(read(PackageBuilder{.version = bytes, .version_type = type}.add("BMC", 1, "1").bytes())->version == text);
}

TEST_CASE("a package inside a package is read and checked too") {
  PackageBuilder outer = PackageBuilder{"DGX-HGX-H100"}.add("HGX", 1, "HGX-H100x8_0002");
  outer.images.front().bytes = full_package(4).bytes();
  const std::string bytes = outer.bytes();
  CHECK(read(bytes)->components.at(0).inner.at(0).components.size() == 3);
  CHECK_THAT(flaw_of(flipped(bytes, bytes.size() - 1)).reason, Contains("as component 0, that was altered"));
}

TEST_CASE("what is no package is told from what cannot be read") {
  CHECK(flaw_of("PK\3\4 an archive, such as HPE's").kind == Kind::not_a_package);
  CHECK(flaw_of("").kind == Kind::not_a_package);
  const ScratchFolder folder;
  REQUIRE(mkfifo((folder / "pipe").c_str(), 0600) == 0);
  CHECK_THROWS_WITH(pldm::read_package(folder / "pipe"), Contains("not a file"));
  CHECK_THROWS_WITH(pldm::read_package(folder / "none"), Contains("No such file"));
}

}  // namespace podwave::test
