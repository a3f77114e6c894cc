#include "plans/loader/profile_drops.hpp"

#include <algorithm>
#include <utility>

#include "plans/base/text.hpp"
#include "plans/loader/profile_parts.hpp"

namespace podwave::loader {
namespace {

using Path = std::vector<std::string>;

template <class SomeNode>
SomeNode* node_at(SomeNode& root, const Path& path) {
  SomeNode* node = &root;
  for (const std::string& key : path) {
    const auto found = std::ranges::find(node->children, key, &Node::key);
    if (node->kind != Node::Kind::map || found == node->children.end()) return nullptr;
    node = &*found;
  }
  return node;
}

Path keys_at(const Node& root, const Path& path) {
  Path keys;
  const Node* map = node_at(root, path);
  if (map == nullptr || map->kind != Node::Kind::map) return keys;
  keys.reserve(map->children.size());
  for (const Node& child : map->children) keys.push_back(child.key);
  return keys;
}

void erase_at(Node& root, Path path) {
  const std::string key = std::move(path.back());
  path.pop_back();
  if (Node* map = node_at(root, path))
    std::erase_if(map->children, [&](const Node& child) { return child.key == key; });
}

/// Takes a name out of one of a step's lists, and the list out of the step if that empties it. Returns its position.
std::optional<std::ptrdiff_t> unlist(Node& step, const std::string& key, std::string_view group,
                                     std::string_view name) {
  Node* list = node_at(step, {key});
  if (list == nullptr) return std::nullopt;
  const auto found = std::ranges::find_if(list->children, [&](const Node& item) {
    return qualified(group, item.text.substr(0, item.text.find(':'))) == name;
  });
  if (found == list->children.end()) return std::nullopt;
  const std::ptrdiff_t position = found - list->children.begin();
  list->children.erase(found);
  if (list->children.empty()) erase_at(step, {key});
  return position;
}

bool has_condition(const Node& step) {
  return step.find("when") != nullptr || step.find("changed") != nullptr;
}

class Dropper {
 public:
  Dropper(Node& profile, const Node& base) : profile_(profile), base_(base) {}

  void run() {
    for (const std::string& group : keys_at(base_, {"steps"})) {
      const bool is_whole = restore({"steps", group}) || says_none({"roles", group});
      for (const std::string& name : keys_at(base_, {"steps", group})) {
        if (restore({"steps", group, name}) || is_whole) doomed_.push_back({"steps", group, name});
      }
    }
    for (const std::string& role : keys_at(base_, {"roles"})) {
      for (const std::string& name : keys_at(base_, {"roles", role, "components"})) {
        if (says_none({"roles", role, "components", name})) drop_component(role, name);
      }
    }
    while (!doomed_.empty()) {
      for (const Path& step : std::exchange(doomed_, {})) drop_step(step);
    }
    for (const std::string& role : keys_at(base_, {"roles"})) {
      if (says_none({"roles", role})) erase_at(profile_, {"roles", role});
    }
  }

 private:
  [[nodiscard]] bool says_none(const Path& path) const {
    const Node* node = node_at(std::as_const(profile_), path);
    return node != nullptr && node->kind == Node::Kind::text && equal_ignoring_case(node->text, "none");
  }

  /// Puts the base's entry in the place of a `none`, since a step that goes must still pass its order on.
  bool restore(const Path& path) {
    if (!says_none(path)) return false;
    *node_at(profile_, path) = *node_at(base_, path);
    return true;
  }

  template <class Visit>
  void for_each_step(Visit visit) {
    for (const std::string& group : keys_at(profile_, {"steps"})) {
      for (const std::string& name : keys_at(profile_, {"steps", group})) {
        const Path path{"steps", group, name};
        visit(*node_at(profile_, path), path);
      }
    }
  }

  void drop_component(const std::string& role, const std::string& name) {
    erase_at(profile_, {"roles", role, "components", name});
    const std::string component = qualified(role, name);
    for_each_step([&](Node& step, const Path& path) {
      if (unlist(step, "changed", path[1], component) && !has_condition(step)) doomed_.push_back(path);
      const auto position = unlist(step, "each", path[1], component);
      if (!position) return;
      if (step.find("each") == nullptr) doomed_.push_back(path);
      Node* takes = node_at(step, {"takes"});
      if (takes != nullptr && takes->children.size() > 1 && *position < std::ssize(takes->children)) {
        takes->children.erase(takes->children.begin() + *position);
      }
    });
  }

  void drop_step(const Path& dropped) {
    const Node* found = node_at(profile_, dropped);
    if (found == nullptr) return;
    const Node after = found->find("after") == nullptr ? Node() : *found->find("after");
    erase_at(profile_, dropped);
    if (keys_at(profile_, {"steps", dropped[1]}).empty()) erase_at(profile_, {"steps", dropped[1]});
    const std::string name = qualified(dropped[1], dropped[2]);
    for_each_step([&](Node& step, const Path& path) {
      unlist(step, "unless", path[1], name);
      if (unlist(step, "when", path[1], name) && !has_condition(step)) doomed_.push_back(path);
      if (!unlist(step, "after", path[1], name)) return;
      for (Node earlier : after.children) {
        earlier.text = qualified(dropped[1], earlier.text);
        unlist(step, "after", path[1], earlier.text);
        if (step.find("after") == nullptr)
          step.children.push_back({.kind = Node::Kind::list, .at = step.at, .key = "after", .key_at = step.at});
        node_at(step, {"after"})->children.push_back(std::move(earlier));
      }
    });
  }

  Node& profile_;
  const Node& base_;
  std::vector<Path> doomed_;
};

}  // namespace

void drop_unwanted(Node& profile, const Node& base) {
  Dropper{profile, base}.run();
}

}  // namespace podwave::loader
