#include "db/encodings.hpp"

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

namespace podwave::db {
namespace {

namespace json = boost::json;

/// Devices can report any bytes, and what was stored must come back.
json::value parse(std::string_view text) {
  json::parse_options options;
  options.allow_invalid_utf8 = true;
  return json::parse(text, {}, options);
}

}  // namespace

std::string encode(const Inventory& inventory) {
  json::object object;
  for (const auto& [entry, version] : inventory) object[entry] = version ? json::value(*version) : json::value();
  return json::serialize(object);
}

std::string encode(const Reading& reading) {
  json::object object;
  for (const auto& [name, value] : reading) object[name] = value;
  return json::serialize(object);
}

std::string encode(const std::vector<StepId>& steps) {
  std::string text = "[";
  for (const StepId step : steps) text.append(text.size() > 1 ? "," : "").append(std::to_string(step.index()));
  return text + "]";
}

Inventory decode_inventory(std::string_view text) {
  const json::value value = parse(text);
  Inventory inventory;
  for (const auto& [entry, version] : value.as_object()) {
    auto& decoded = inventory[std::string{entry}];
    if (!version.is_null()) decoded.emplace(version.as_string());
  }
  return inventory;
}

Reading decode_reading(std::string_view text) {
  const json::value value = parse(text);
  Reading reading;
  for (const auto& [name, seen] : value.as_object()) reading.emplace(name, seen.as_string());
  return reading;
}

std::vector<StepId> decode_steps(std::string_view text) {
  const json::value value = parse(text);
  std::vector<StepId> steps;
  for (const json::value& step : value.as_array()) steps.emplace_back(step.to_number<std::size_t>());
  return steps;
}

}  // namespace podwave::db
