#pragma once

#include <optional>
#include <string>
#include <vector>

#include <boost/json/value.hpp>

#include "plans/base/text.hpp"
#include "plans/fleet.hpp"
#include "plans/inventory.hpp"
#include "plans/share.hpp"

// The small conversions that every JSON result needs.
namespace podwave::cli {

template <class Value>
boost::json::value or_null(const std::optional<Value>& value) {
  return value ? boost::json::value(*value) : boost::json::value();
}

inline boost::json::value or_null(const std::string& text) {
  return text.empty() ? boost::json::value() : boost::json::value(text);
}

/// For what a device or a person wrote, which may hold any bytes.
inline boost::json::value printable_or_null(const std::string& text) {
  return or_null(printable(text));
}

inline boost::json::array texts_json(const std::vector<std::string>& texts) {
  return boost::json::array(texts.begin(), texts.end());
}

inline boost::json::array printables_json(const std::vector<std::string>& texts) {
  boost::json::array array;
  array.reserve(texts.size());
  for (const std::string& text : texts) array.emplace_back(printable(text));
  return array;
}

/// Of a target's `match`, or what a device says of itself.
inline boost::json::object traits_json(const Traits& traits) {
  boost::json::object object;
  for (const auto& [name, text] : traits) object[printable(name)] = printable(text);
  return object;
}

/// Of pods, or of devices.
template <class Id>
boost::json::array names_json(const Fleet& fleet, const std::vector<Id>& ids) {
  boost::json::array names;
  names.reserve(ids.size());
  for (const Id id : ids) names.emplace_back(fleet[id].name);
  return names;
}

inline double percent(Share share) {
  return static_cast<double>(share.basis_points) / 100;
}

}  // namespace podwave::cli
