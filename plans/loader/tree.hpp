#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "plans/loader/source.hpp"

namespace podwave::loader {

/// A value in a file. Every scalar is text, so `1.10`, `010` and `no` stay as they were written.
struct Node {
  enum class Kind { empty, text, list, map };

  Kind kind = Kind::empty;
  Position at;
  std::string text;
  /// Set on the children of a map.
  std::string key;
  Position key_at;
  /// In the file's order.
  std::vector<Node> children;

  /// Null where a map has no such key.
  [[nodiscard]] const Node* find(std::string_view wanted) const;
};

/// One YAML document with its aliases and merge keys resolved. Gives nothing if the syntax is wrong.
std::optional<Node> parse_yaml(std::string_view text, Source& source);

/// JSON, which `parse_yaml` reads back as the same tree.
std::string to_json(const Node& node);

/// Gives `node` whatever it lacks of `base`, map by map. What it gains is placed `at` the request for it.
void inherit(Node& node, const Node& base, Position at);

}  // namespace podwave::loader
