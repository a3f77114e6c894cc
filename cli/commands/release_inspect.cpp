#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "cli/commands/release.hpp"
#include "cli/render/json_values.hpp"
#include "cli/render/layout.hpp"
#include "plans/base/digest.hpp"
#include "plans/base/text.hpp"
#include "plans/package/contents.hpp"
#include "plans/package/terms.hpp"

namespace podwave::cli {
namespace {

namespace json = boost::json;
using namespace pldm;

json::array records_json(const std::vector<DeviceRecord>& records) {
  json::array all;
  for (const DeviceRecord& record : records) {
    json::array descriptors;
    for (const pldm::Descriptor& descriptor : record.descriptors) {
      descriptors.push_back(
          json::object{{"type", descriptor.type}, {"name", name_of(descriptor)}, {"value", value_of(descriptor)}});
    }
    all.push_back(json::object{{"version", record.version},
                               {"options", record.options},
                               {"stamp", or_null(record.stamp)},
                               {"components", json::array(record.components.begin(), record.components.end())},
                               {"descriptors", std::move(descriptors)},
                               {"package_data_size", record.package_data_size},
                               {"manifest_size", record.manifest_size}});
  }
  return all;
}

json::value signature_json(const std::optional<Signature>& signature) {
  if (!signature) return {};
  json::object object{{"major", signature->major},
                      {"intact", signature->key_sha256.empty() ? json::value() : json::value(true)},
                      {"key_sha256", or_null(signature->key_sha256)},
                      {"signer_verified", false}};
  if (signature->major != 3) return object;
  object["minor"] = signature->minor;
  object["security_version"] = signature->security_version;
  object["type"] = signature->type;
  object["payload_size"] = signature->payload_size;
  return object;
}

json::object package_json(const Package& package) {
  json::array components;
  for (const ComponentImage& image : package.components) {
    const auto activations = activations_of(image);
    components.push_back(json::object{{"name", or_null(image.name)},
                                      {"identifier", image.identifier},
                                      {"version", image.version},
                                      {"classification", classification_of(image)},
                                      {"stamp", image.stamp},
                                      {"options", image.options},
                                      {"activation", json::array(activations.begin(), activations.end())},
                                      {"offset", image.offset},
                                      {"size", image.size},
                                      {"opaque_size", image.opaque_size}});
    for (const Package& inner : image.inner) components.back().as_object()["package"] = package_json(inner);
  }
  return {{"version", package.version},
          {"revision", package.revision},
          {"released", or_null(package.released)},
          {"size", package.size},
          {"header_size", package.header_size},
          {"header_checksum", package.header_checksum},
          {"payload_checksum", or_null(package.payload_checksum)},
          {"images_checked", package.guards_images()},
          {"signature", signature_json(package.signature)},
          {"trailing_size", package.trailing_size},
          {"components", std::move(components)},
          {"devices", records_json(package.devices)},
          {"downstream_devices", records_json(package.downstream_devices)}};
}

void add_checks(const Package& package, Table& facts) {
  facts.add({"Header checksum", fmt::format("{:08x}, right", package.header_checksum)});
  facts.add({"Payload checksum", package.payload_checksum ? fmt::format("{:08x}, right", *package.payload_checksum)
                                                          : fmt::format("none in revision {}", package.revision)});
  const auto& signature = package.signature;
  if (!signature) {
    facts.add({"Signature", "none"});
    if (package.trailing_size > 0)
      facts.add({"After the images", count_of(package.trailing_size, "byte") + " of unknown purpose"}, Tone::warning);
  } else if (signature->key_sha256.empty()) {
    facts.add({"Signature", fmt::format("version {}, of an unknown form: not checked", signature->major)},
              Tone::warning);
  } else {
    facts.add({"Signature", fmt::format("version {}.{}, security version {}; it fits the package's own key",
                                        signature->major, signature->minor, signature->security_version)});
    facts.add({"Key's SHA-256", signature->key_sha256});
    facts.add({"Signer", "not verified: podwave does not know whose key that is"});
  }
}

Lines describe_components(const Package& package) {
  Table table;
  table.add({"#", "Name", "Id", "Version", "Stamp", "Bytes", "Class", "Activation"}, Tone::strong);
  for (std::size_t index = 0; index < package.components.size(); ++index) {
    const ComponentImage& image = package.components[index];
    table.add({std::to_string(index), image.name, fmt::format("0x{:04x}", image.identifier), image.version,
               fmt::format("0x{:08x}", image.stamp), with_commas(image.size), classification_of(image),
               join(activations_of(image), " or ")});
  }
  return table.lines();
}

void describe_records(const std::vector<DeviceRecord>& records, std::string_view kind, Lines& lines) {
  for (std::size_t index = 0; index < records.size(); ++index) {
    const DeviceRecord& record = records[index];
    std::vector<std::string> numbers;
    numbers.reserve(record.components.size());
    for (const std::uint16_t component : record.components) numbers.push_back(fmt::format("#{}", component));
    Table table;
    table.add({"takes", numbers.empty() ? "nothing" : printable(join(numbers))});
    for (const pldm::Descriptor& one : record.descriptors) table.add({name_of(one), printable(value_of(one), 100)});
    if (record.package_data_size > 0) table.add({"package data", count_of(record.package_data_size, "byte")});
    if (record.manifest_size > 0) table.add({"reference manifest", count_of(record.manifest_size, "byte")});
    lines.emplace_back();
    lines.push_back(
        {fmt::format("{} {}{}{}", kind, index, record.version.empty() ? "" : ": ", record.version), Tone::strong});
    append(lines, table.lines());
  }
}

Lines describe(const Package& package, const std::string& heading, Table facts) {
  facts.add({"Size", count_of(package.size, "byte")});
  facts.add({"Format", fmt::format("DSP0267 1.{}, revision {}", package.revision - 1, package.revision)});
  if (!package.released.empty()) facts.add({"Released", package.released});
  add_checks(package, facts);
  Lines lines{{fmt::format("{}: {}", heading, package.version), Tone::strong}};
  append(lines, facts.lines());
  lines.emplace_back();
  append(lines, describe_components(package));
  describe_records(package.devices, "Device", lines);
  describe_records(package.downstream_devices, "Downstream device", lines);
  for (std::size_t index = 0; index < package.components.size(); ++index) {
    for (const Package& inner : package.components[index].inner) {
      lines.emplace_back();
      append(lines, describe(inner, fmt::format("The package in #{}", index), {}));
    }
  }
  return lines;
}

}  // namespace

ExitCode run_release_inspect(const ReleaseInspectOptions& options, const Console& console) {
  const auto package = read_package(options.file);
  if (!package) throw InputError{fmt::format("{} {}", options.file, package.error().reason)};
  const std::string digest = sha256_of_file(options.file);
  if (console.wants_json()) {
    json::object object{{"file", printable(options.file)}, {"sha256", digest}};
    for (const auto& item : package_json(*package)) object[item.key()] = item.value();
    console.result(object);
  } else {
    Table facts;
    facts.add({"SHA-256", digest});
    console.result(describe(*package, "Package", std::move(facts)));
  }
  if (names_recovery(package->version))
    console.say("This is a recovery package, which podwave never sends.", Tone::warning);
  if (!package->guards_images()) {
    console.say("Nothing in this package would show a changed byte in an image: compare its SHA-256 with the vendor's.",
                Tone::warning);
  }
  return ExitCode::done;
}

}  // namespace podwave::cli
