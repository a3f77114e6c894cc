#include "adapters/access/json.hpp"

#include <array>

#include <boost/json/monotonic_resource.hpp>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "adapters/access/parsing.hpp"

namespace podwave::adapters {
namespace {

namespace json = boost::json;

struct Document {
  explicit Document(std::size_t text_size) : memory(text_size * 3), root(&memory) {}

  json::monotonic_resource memory;
  json::value root;
};

/// Null if the text is not JSON.
std::shared_ptr<const json::value> parsed(std::string_view text) {
  const auto document = std::make_shared<Document>(text.size());
  json::error_code error;
  document->root = json::parse(text, error, &document->memory);
  return error ? nullptr : std::shared_ptr<const json::value>{document, &document->root};
}

/// Like devices give like replies, and so does one that is polled. A text that comes again is parsed no more.
class Repeats {
 public:
  std::shared_ptr<const json::value> parse(std::string_view text) {
    if (text.size() > longest) return parsed(text);
    const std::size_t hash = std::hash<std::string_view>{}(text);
    Slot& slot = slots_[hash % slots_.size()];
    if (slot.value && slot.text == text) return slot.value;
    auto value = parsed(text);
    // A text that comes only once displaces nothing.
    if (std::exchange(slot.last_missed, hash) == hash) {
      slot.text = text;
      slot.value = value;
    }
    return value;
  }

 private:
  static constexpr std::size_t longest = std::size_t{32} << 10;

  struct Slot {
    std::size_t last_missed = 0;
    std::string text;
    std::shared_ptr<const json::value> value;
  };

  std::array<Slot, 512> slots_;
};

void collect_strings(const json::value& value, std::vector<std::string_view>& found) {
  if (const auto* text = value.if_string()) found.emplace_back(*text);
  if (const auto* array = value.if_array()) {
    for (const auto& item : *array) collect_strings(item, found);
  }
  if (const auto* object = value.if_object()) {
    for (const auto& field : *object) {
      found.emplace_back(field.key());
      collect_strings(field.value(), found);
    }
  }
}

}  // namespace

Json Json::parse(std::string_view text) {
  thread_local Repeats repeats;
  return text.empty() ? Json{} : Json{repeats.parse(text)};
}

Json Json::operator[](std::string_view key) const {
  if (!is_object()) return {};
  // Devices' objects are small, and comparing lengths first beats the library's own search.
  for (const json::key_value_pair& field : value_->get_object()) {
    if (std::string_view{field.key()} == key) return field.value().is_null() ? Json{} : part(field.value());
  }
  return {};
}

std::string_view Json::text() const {
  return value_ && value_->is_string() ? std::string_view{value_->get_string()} : std::string_view{};
}

std::optional<bool> Json::flag() const {
  return value_ && value_->is_bool() ? std::optional{value_->get_bool()} : std::nullopt;
}

std::optional<long> Json::integer() const {
  return value_ && value_->is_int64() ? value_->get_int64() : parse_integer(text());
}

std::optional<double> Json::number() const {
  return value_ && value_->is_number() ? std::optional{value_->to_number<double>()} : std::nullopt;
}

bool Json::is_array() const {
  return value_ && value_->is_array();
}

bool Json::is_object() const {
  return value_ && value_->is_object();
}

std::vector<Json> Json::items() const {
  std::vector<Json> found;
  if (!is_array()) return found;
  found.reserve(value_->get_array().size());
  for (const auto& item : value_->get_array()) found.push_back(part(item));
  return found;
}

std::vector<std::pair<std::string_view, Json>> Json::fields() const {
  std::vector<std::pair<std::string_view, Json>> found;
  if (!is_object()) return found;
  for (const auto& field : value_->get_object()) found.emplace_back(field.key(), part(field.value()));
  return found;
}

std::vector<std::string_view> Json::strings() const {
  std::vector<std::string_view> found;
  if (value_) collect_strings(*value_, found);
  return found;
}

std::string Json::serialized() const {
  return value_ ? json::serialize(*value_) : "null";
}

std::string json_string(std::string_view text) {
  return json::serialize(json::string_view{text});
}

}  // namespace podwave::adapters
