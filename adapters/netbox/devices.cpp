#include "adapters/netbox/devices.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "plans/base/error.hpp"
#include "plans/base/text.hpp"
#include "plans/unicode.hpp"

namespace podwave::adapters::netbox {
namespace {

using importing::Column;

std::map<std::string, std::vector<std::string>> usual_fields() {
  return {{"name", {"name"}},
          // It was `device_role` until 3.6.
          {"role", {"role", "device_role"}},
          {"pod", {"custom_fields.pod"}},
          // NetBox's own `platform` is an operating system.
          {"platform", {"custom_fields.pod_platform"}},
          {"rack", {"rack"}},
          {"bmc", {"oob_ip"}},
          {"os", {"primary_ip"}},
          {"serial", {"serial"}},
          {"state", {"status"}},
          {"label.site", {"site"}},
          {"label.location", {"location"}}};
}

/// A related object stands for its slug, name or address, and a choice for its value.
std::string text_of(const Json& value) {
  if (!value) return "";
  if (value.is_object()) {
    for (const std::string_view key : {"slug", "value", "address", "name", "display"}) {
      if (value[key]) return text_of(value[key]);
    }
    return "";
  }
  if (const auto number = value.number()) {
    return value.integer() ? std::to_string(*value.integer()) : fmt::format("{}", *number);
  }
  return value.flag() ? value.serialized() : tidy(value.text());
}

/// Returns whether the path exists, as far as a null or an empty list lets one see.
bool collect(const Json& value, std::string_view path, std::vector<std::string>& texts) {
  if (value.is_array()) {
    const auto items = value.items();
    bool exists = items.empty();
    for (const Json& item : items) exists = collect(item, path, texts) || exists;
    return exists;
  }
  if (path.empty()) {
    if (std::string text = text_of(value); !text.empty()) texts.push_back(std::move(text));
    return true;
  }
  const std::string_view key = path.substr(0, path.find('.'));
  if (const Json inner = value[key]) return collect(inner, path.substr(std::min(key.size() + 1, path.size())), texts);
  return std::ranges::count(value.fields(), key, &std::pair<std::string_view, Json>::first) > 0 && key == path;
}

/// Racks are called "Rack 12" as often as "r12".
std::string without_spaces(std::string name) {
  std::ranges::replace(name, ' ', '-');
  return name;
}

}  // namespace

DeviceReader::DeviceReader(std::string source, const importing::Mapping& mapping)
    : mapping_(mapping),
      listing_{.source = std::move(source), .other_titles = mapping.other_fields},
      fields_(usual_fields()),
      unseen_(mapping.other_fields.begin(), mapping.other_fields.end()) {
  for (const auto& [column, field] : mapping.columns) {
    fields_[column].clear();
    if (field.empty()) continue;
    fields_[column].push_back(field);
    unseen_.insert(field);
  }
}

std::string DeviceReader::read(const Json& device, const std::string& path) {
  std::vector<std::string> texts;
  if (collect(device, path, texts)) unseen_.erase(path);
  return join(texts, "|");
}

void DeviceReader::add(const Json& device) {
  importing::Row row{.origin = fmt::format("NetBox's device {}", text_of(device["id"]))};
  for (const auto& [column, fields] : fields_) {
    std::string text;
    for (auto field = fields.begin(); field != fields.end() && text.empty(); ++field) text = read(device, *field);
    row.set(column, text);
  }
  row.others.reserve(mapping_.other_fields.size());
  for (const std::string& field : mapping_.other_fields) row.others.push_back(without_spaces(read(device, field)));
  for (const Column column : {Column::pod, Column::rack}) row[column] = without_spaces(std::move(row[column]));

  // A site that says where its pods are does not want racks to stand in where that is empty.
  const auto own_pods = mapping_.columns.find("pod");
  if (const auto id = device["rack"]["id"].integer();
      id && (own_pods == mapping_.columns.end() || own_pods->second.empty())) {
    const auto [rack, is_new] = racks_.try_emplace(*id, listing_.groups.size());
    if (is_new) listing_.groups.push_back({importing::Group::Kind::rack, without_spaces(text_of(device["rack"]))});
    row.group = rack->second;
  }
  listing_.rows.push_back(std::move(row));
}

importing::Listing DeviceReader::finish() {
  if (!listing_.rows.empty() && !unseen_.empty()) {
    throw InputError{fmt::format(
        "no device in NetBox has the field `{}`; a custom one is written as custom_fields.NAME", *unseen_.begin())};
  }
  importing::translate(listing_, mapping_, {{"role", "*", std::string{importing::Translation::skip}}});
  std::erase_if(listing_.rows, [&](const importing::Row& row) {
    if (row[Column::name].empty()) listing_.notes["left out for having no name"].push_back(row.origin);
    return row[Column::name].empty();
  });
  return std::move(listing_);
}

}  // namespace podwave::adapters::netbox
