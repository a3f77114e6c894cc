#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "adapters/access/json.hpp"

// The shapes that AMD's tools print, which change from release to release.
namespace podwave::adapters::amd {

/// Every whole JSON document in the text, whatever stands before and between them.
std::vector<Json> documents_in(std::string_view text);

/// amd-smi's text format as its JSON would be: an array of blocks, with keys in lower case and every value a string.
/// Lists become objects.
Json document_from_text(std::string_view text);

/// The outermost objects that have this key, through any envelope.
std::vector<Json> records_with(const Json& document, std::string_view key);
std::vector<Json> records_with(const std::vector<Json>& documents, std::string_view key);

/// The first of these keys that is there, at any depth of objects.
Json find_field(const Json& record, std::initializer_list<std::string_view> keys);

/// From 750, "750 W" or {"value":750,"unit":"W"}.
std::optional<double> quantity_of(const Json& value);

}  // namespace podwave::adapters::amd
