#pragma once

#include <boost/json/value.hpp>

#include "plans/rules.hpp"

// A release's targets and rules as a plan file holds them. The readers throw if something is missing or of another
// type.
namespace podwave::frozen {

namespace json = boost::json;

template <class Item, class Write>
json::array write_each(const std::vector<Item>& items, Write write) {
  json::array written;
  for (const Item& item : items) written.push_back(json::value(write(item)));
  return written;
}

template <class Read>
auto read_each(const json::value& items, Read read) {
  std::vector<std::invoke_result_t<Read, const json::value&>> result;
  for (const json::value& item : items.as_array()) result.push_back(read(item));
  return result;
}

json::array write_texts(const std::vector<std::string>& texts);
std::string text(const json::value& value);
bool is_set(const json::value& object, std::string_view key);

/// Adds them only if there are any, since a plan may list half a million devices.
void write_traits(json::object& object, std::string_view key, const Traits& traits);
Traits read_traits(const json::value& object, std::string_view key);

json::object write_target(const Target& target);
Target read_target(const json::value& value);
json::object write_rule(const Rule& rule);
Rule read_rule(const json::value& value);

}  // namespace podwave::frozen
