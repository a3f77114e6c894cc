#include "adapters/emulator/bmc/fields.hpp"

#include <fmt/core.h>

#include "adapters/emulator/devices/web/redfish.hpp"
#include "adapters/emulator/devices/web/urls.hpp"

namespace podwave::emulator::bmc {

Fields& Fields::json(std::string_view name, std::string_view value) {
  add_item(members_, fmt::format(R"("{}":{})", name, value));
  return *this;
}

Fields& Fields::text(std::string_view name, std::string_view value) {
  return json(name, json_string(value));
}

Fields& Fields::words(std::string_view name, std::span<const std::string_view> values) {
  std::string items;
  for (const std::string_view value : values) add_item(items, json_string(value));
  return list(name, items);
}

Fields& Fields::link(std::string_view name, std::string_view path) {
  return json(name, redfish::link(path));
}

Fields& Fields::list(std::string_view name, std::string_view item) {
  return json(name, fmt::format("[{}]", item));
}

Fields& Fields::add(const Fields& more) {
  if (!more.members_.empty()) add_item(members_, more.members_);
  return *this;
}

Fields& Fields::status(std::string_view health, std::string_view state) {
  return object("Status", Fields().text("Health", health).text("State", state));
}

Fields Fields::resource(std::string_view path, std::string_view type, std::string_view name) {
  return Fields()
      .text("@odata.id", path)
      .text("@odata.type", fmt::format("#{}.{}", type, type.substr(0, type.find('.'))))
      .text("Id", last_segment(path))
      .text("Name", name.empty() ? last_segment(path) : name);
}

std::string below(std::string_view path, std::string_view name) {
  return fmt::format("{}/{}", path, name);
}

}  // namespace podwave::emulator::bmc
