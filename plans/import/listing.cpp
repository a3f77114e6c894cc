#include "plans/import/listing.hpp"

#include "plans/base/text.hpp"
#include "plans/loader/addresses.hpp"

namespace podwave::importing {

void Row::set(std::string_view column, std::string_view text) {
  if (!column.starts_with(label_prefix)) {
    (*this)[parse_enum<Column>(column).value()] = text;
    return;
  }
  const std::string key{column.substr(label_prefix.size())};
  for (const std::string_view value : split(text, '|')) {
    if (!trim(value).empty()) labels.push_back({key, std::string{trim(value)}});
  }
}

std::vector<std::string> addresses_in(const std::string& cell) {
  Problems ignored;
  loader::Source nowhere{"/", ignored};
  const loader::Node node{.kind = loader::Node::Kind::text, .text = cell};
  const auto addresses = loader::read_addresses({node, nowhere, "address"});
  std::vector<std::string> cells;
  cells.reserve(addresses.size());
  for (const auto& [host, port] : addresses) cells.push_back(address_cell({host, port.value_or(0)}, 0));
  return cells;
}

std::string address_cell(const Address& address, std::uint16_t usual_port) {
  return address.port == usual_port ? address.host : to_string(address);
}

std::string label_cell(const std::vector<Label>& labels, std::string_view key) {
  std::vector<std::string> values;
  for (const Label& label : labels) {
    if (label.key == key) values.push_back(label.value);
  }
  return join(values, "|");
}

}  // namespace podwave::importing
