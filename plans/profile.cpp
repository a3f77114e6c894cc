#include "plans/profile.hpp"

#include <algorithm>

#include "plans/base/text.hpp"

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

const Profile* find_profile(const Profiles& profiles, std::string_view name) {
  if (const auto found = profiles.find(name); found != profiles.end()) return found->second.get();
  for (const auto& [own_name, profile] : profiles) {
    if (std::ranges::count(profile->aliases, name) > 0) return profile.get();
  }
  const auto is_alike = [&](std::string_view other) { return equal_ignoring_case(name, other); };
  for (const auto& [own_name, profile] : profiles) {
    if (is_alike(own_name) || std::ranges::any_of(profile->aliases, is_alike)) return profile.get();
  }
  return nullptr;
}

std::optional<std::string> find_setting(std::string_view key, const Component* component, const StepSpec* step,
                                        const RoleSpec* role) {
  const auto look_in = [&](const auto* holder) -> std::optional<std::string> {
    if (holder == nullptr) return std::nullopt;
    const auto found = holder->settings.find(key);
    return found == holder->settings.end() ? std::nullopt : std::optional{found->second};
  };
  if (auto own = look_in(component)) return own;
  if (auto of_step = look_in(step)) return of_step;
  return look_in(role);
}

bool Profile::has_steps(Role wanted) const {
  return std::ranges::any_of(steps, [&](const StepSpec& spec) { return spec.role == wanted; });
}

bool Profile::installs(const Component& wanted) const {
  return std::ranges::any_of(
      steps, [&](const StepSpec& spec) { return spec.installs() && std::ranges::count(spec.each, wanted.name) > 0; });
}

}  // namespace podwave
