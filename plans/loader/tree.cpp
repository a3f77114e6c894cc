#include "plans/loader/tree.hpp"

#include <algorithm>

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

namespace podwave::loader {
namespace {

boost::json::value json_of(const Node& node) {
  if (node.kind == Node::Kind::empty) return nullptr;
  if (node.kind == Node::Kind::text) return boost::json::string{node.text};
  if (node.kind == Node::Kind::list) {
    boost::json::array list;
    for (const Node& child : node.children) list.push_back(json_of(child));
    return list;
  }
  boost::json::object map;
  for (const Node& child : node.children) map.emplace(child.key, json_of(child));
  return map;
}

void place(Node& node, Position at) {
  node.at = node.key_at = at;
  for (Node& child : node.children) place(child, at);
}

}  // namespace

const Node* Node::find(std::string_view wanted) const {
  if (kind != Kind::map) return nullptr;
  const auto found = std::ranges::find(children, wanted, &Node::key);
  return found == children.end() ? nullptr : &*found;
}

std::string to_json(const Node& node) {
  return boost::json::serialize(json_of(node)) + "\n";
}

void inherit(Node& node, const Node& base, Position at) {
  if (node.kind != Node::Kind::map || base.kind != Node::Kind::map) return;
  // The base's order comes first, so that changing one entry does not move it.
  std::vector<Node> merged;
  for (const Node& inherited : base.children) {
    const Node* own = node.find(inherited.key);
    merged.push_back(own != nullptr ? *own : inherited);
    if (own != nullptr) {
      inherit(merged.back(), inherited, at);
    } else {
      place(merged.back(), at);
    }
  }
  for (Node& own : node.children) {
    if (base.find(own.key) == nullptr) merged.push_back(std::move(own));
  }
  node.children = std::move(merged);
}

}  // namespace podwave::loader
