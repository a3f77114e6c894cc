#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "adapters/access/attempt.hpp"
#include "plans/base/enum_names.hpp"

namespace podwave::adapters::redfish {

/// What a profile says to one step, whether that is being planned, checked or run.
struct StepSettings {
  StepSettings(const Profile& profile, Role role, const StepSpec* of_step = nullptr,
               const Component* of_component = nullptr)
      : component(of_component), step(of_step), role_spec(profile.role(role)) {}
  explicit StepSettings(const Attempt& attempt)
      : StepSettings(*attempt.action().profile, attempt.device().role, attempt.action().step,
                     attempt.action().component) {}

  /// Empty if it is not set.
  [[nodiscard]] std::string text(std::string_view key) const {
    return find_setting(key, component, step, role_spec).value_or("");
  }

  /// Nothing if it is not set, or is "auto". Refuses any other word.
  template <class Enum>
  [[nodiscard]] std::optional<Enum> choice(std::string_view key) const {
    const std::string word = text(key);
    const auto chosen = parse_enum<Enum>(word);
    if (chosen || word.empty() || word == "auto") return chosen;
    const auto names = enum_names(Enum{});
    refuse_word(key, word, {names.begin(), names.end()});
  }

  const Component* component;
  const StepSpec* step;
  const RoleSpec* role_spec;

 private:
  [[noreturn]] static void refuse_word(std::string_view key, std::string_view word,
                                       const std::vector<std::string>& allowed);
};

}  // namespace podwave::adapters::redfish
