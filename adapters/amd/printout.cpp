#include "adapters/amd/printout.hpp"

#include <algorithm>
#include <string>

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::amd {
namespace {

/// Of the brackets that open the text. Nothing if they never close.
std::optional<std::size_t> bracketed_length(std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (in_string && letter == '\\') {
      ++at;
    } else if (letter == '"') {
      in_string = !in_string;
    } else if (!in_string && (letter == '[' || letter == '{')) {
      ++depth;
    } else if (!in_string && (letter == ']' || letter == '}') && --depth == 0) {
      return at + 1;
    }
  }
  return std::nullopt;
}

/// Turns indented "KEY: value" lines into JSON.
class Outline {
 public:
  void add(std::string_view line) {
    const auto colon = line.find(':');
    if (colon == std::string_view::npos) return;
    const std::size_t indent = line.find_first_not_of(' ');
    const std::string key = json_string(lower_case(trim(line.substr(0, colon))));
    const std::string_view value = trim(line.substr(colon + 1));
    close_from(indent);
    if (!json_.ends_with('[') && !json_.ends_with('{')) json_ += ',';
    // "GPU: 0" opens a block and is its first field.
    const bool opens_block = open_.empty();
    if (opens_block || value.empty()) open_.push_back(indent);
    if (opens_block) {
      json_ += fmt::format("{{{}:{}", key, json_string(value));
    } else {
      json_ += fmt::format("{}:{}", key, value.empty() ? "{" : json_string(value));
    }
  }

  std::string finish() {
    close_from(0);
    return json_ + ']';
  }

 private:
  void close_from(std::size_t indent) {
    for (; !open_.empty() && open_.back() >= indent; open_.pop_back()) json_ += '}';
  }

  std::string json_ = "[";
  std::vector<std::size_t> open_;
};

/// A row of `amd-smi xgmi`: "GPU0 0000:0c:00.0", then "32 Gb/s 512 Gb/s XGMI" or the links' letters.
std::optional<std::string> table_row(std::string_view line) {
  const auto cells = words_of(line);
  if (cells.size() < 3 || !cells[0].starts_with("GPU") || !parse_integer(cells[0].substr(3))) return std::nullopt;
  const std::string head = fmt::format(R"("gpu":{},"bdf":{})", json_string(cells[0].substr(3)), json_string(cells[1]));
  if (cells.size() >= 6 && cells[5] == "Gb/s") {
    return fmt::format(R"({{{},"link_metrics":{{"max_bandwidth":{}}}}})", head, json_string(cells[4]));
  }
  std::vector<std::string> letters;
  std::ranges::transform(cells.begin() + 2, cells.end(), std::back_inserter(letters), json_string);
  return fmt::format(R"({{{},"link_status":[{}]}})", head, join(letters, ","));
}

void collect(const Json& value, std::string_view key, std::vector<Json>& records) {
  if (value[key]) return records.push_back(value);
  for (const Json& item : value.items()) collect(item, key, records);
  for (const auto& [name, field] : value.fields()) collect(field, key, records);
}

}  // namespace

std::vector<Json> documents_in(std::string_view text) {
  std::vector<Json> documents;
  for (auto start = text.find_first_of("[{"); start != std::string_view::npos; start = text.find_first_of("[{")) {
    text.remove_prefix(start);
    // The inside of a document that was cut off would read as a host with fewer GPUs.
    const auto length = bracketed_length(text);
    if (!length) break;
    if (Json document = Json::parse(text.substr(0, *length))) documents.push_back(std::move(document));
    text.remove_prefix(*length);
  }
  return documents;
}

Json document_from_text(std::string_view text) {
  Outline outline;
  std::vector<std::string> rows;
  for (const std::string_view line : split(text, '\n')) {
    if (auto row = table_row(line)) {
      rows.push_back(std::move(*row));
    } else {
      outline.add(line);
    }
  }
  return Json::parse(rows.empty() ? outline.finish() : fmt::format("[{}]", join(rows, ",")));
}

std::vector<Json> records_with(const Json& document, std::string_view key) {
  std::vector<Json> records;
  collect(document, key, records);
  return records;
}

std::vector<Json> records_with(const std::vector<Json>& documents, std::string_view key) {
  std::vector<Json> records;
  for (const Json& document : documents) collect(document, key, records);
  return records;
}

Json find_field(const Json& record, std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    if (Json found = record[key]) return found;
  }
  for (const auto& [name, field] : record.fields()) {
    if (Json found = find_field(field, keys)) return found;
  }
  return {};
}

std::optional<double> quantity_of(const Json& value) {
  if (value.is_object()) return quantity_of(value["value"]);
  if (const auto number = value.number()) return number;
  const std::string_view text = value.text();
  return parse_decimal(text.substr(0, text.find_first_not_of("0123456789.")));
}

}  // namespace podwave::adapters::amd
