#include "plans/profile.hpp"

#include <algorithm>

namespace podwave {
namespace {

template <class Item, class Key, class Member>
const Item* find_by(const std::vector<Item>& items, const Key& key, Member member) {
  const auto found = std::ranges::find(items, key, member);
  return found == items.end() ? nullptr : &*found;
}

}  // namespace

const RoleSpec* Profile::role(Role wanted) const {
  return find_by(roles, wanted, &RoleSpec::role);
}

const Component* Profile::component(std::string_view wanted) const {
  return find_by(components, wanted, &Component::name);
}

const StepSpec* Profile::step(std::string_view wanted) const {
  return find_by(steps, wanted, &StepSpec::name);
}

bool Profile::has_steps(Role wanted) const {
  return std::ranges::any_of(steps, [&](const StepSpec& spec) { return spec.role == wanted; });
}

}  // namespace podwave
