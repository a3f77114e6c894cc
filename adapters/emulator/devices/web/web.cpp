#include "adapters/emulator/devices/web/web.hpp"

#include <algorithm>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "plans/base/concat.hpp"
#include "plans/base/text.hpp"

namespace podwave::emulator {

std::optional<std::string_view> Request::after(std::string_view prefix) const {
  if (!path.starts_with(prefix)) return {};
  return std::string_view(path).substr(prefix.size());
}

std::string_view Request::header(std::string_view name) const {
  const auto found = std::ranges::find(headers, name, &Headers::value_type::first);
  return found == headers.end() ? std::string_view() : found->second;
}

std::optional<std::string_view> Request::parameter(std::string_view name) const {
  if (query.empty()) return {};
  for (const std::string_view pair : split(query, '&')) {
    const std::size_t equals = std::min(pair.find('='), pair.size());
    if (pair.substr(0, equals) == name) return pair.substr(std::min(equals + 1, pair.size()));
  }
  return {};
}

const Part* Request::part(std::string_view name) const {
  const auto found = std::ranges::find(parts, name, &Part::name);
  return found == parts.end() ? nullptr : &*found;
}

std::string json_string(std::string_view text) {
  const auto needs_escape = [](unsigned char letter) { return letter < ' ' || letter == '"' || letter == '\\'; };
  if (std::ranges::none_of(text, needs_escape)) return concat("\"", text, "\"");
  return boost::json::serialize(boost::json::string_view(text));
}

void add_item(std::string& items, std::string_view item) {
  if (!items.empty()) items += ',';
  items += item;
}

bool parse_object(std::string_view text, boost::json::object& into) {
  boost::json::error_code error;
  boost::json::value value = boost::json::parse(text, error);
  if (error || !value.is_object()) return false;
  into = std::move(value.as_object());
  return true;
}

std::optional<std::string> string_at(std::string_view text, std::string_view pointer) {
  boost::json::error_code error;
  const boost::json::value value = boost::json::parse(text, error);
  const boost::json::value* found = value.find_pointer(pointer, error);
  if (found == nullptr || !found->is_string()) return {};
  return std::string(found->get_string());
}

}  // namespace podwave::emulator
