// Reads each step of a profile by itself.
#include <algorithm>

#include <fmt/core.h>

#include "plans/base/text.hpp"
#include "plans/loader/profile_parts.hpp"
#include "plans/spelling.hpp"

namespace podwave::loader {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t most_steps = 200;
constexpr Duration shortest_default_deadline = 5min;
constexpr Duration default_patience = 90s;
constexpr auto step_keys = words("op", "gate", "each", "when", "changed", "unless", "after", "serial", "live",
                                 "ahead_only", "under_jobs", "quorum", "patience", "at_once", "takes", "takes_unstaged",
                                 "deadline", "retries", "retry_from", "with", "upload", "upload_takes");

bool is_reserved(std::string_view name) {
  return std::ranges::any_of(
      words("pod.admitted", "pod.drain", "pod.empty", "pod.validated", "pod.trays_only", "pod.keep_out", "pod.stepped",
            "*.external_install", "*.survey", "*.return", "*.restored", "*.before_drain", "*.before_update",
            "*.before_return", "*.after_return", "*.on_quarantine"),
      [&](std::string_view pattern) { return matches_pattern(pattern, name); });
}

std::vector<std::string> read_names(const Value& list, std::string_view group) {
  std::vector<std::string> names;
  for (const Value& item : list.items()) {
    const auto name = item.name();
    if (!name) continue;
    std::string full = qualified(group, *name);
    if (std::ranges::find(names, full) == names.end()) {
      names.push_back(std::move(full));
    } else {
      item.error(fmt::format("`{}` is listed twice; remove one", *name));
    }
  }
  return names;
}

/// "bmc", or "bmc:FW_ERoT_*" for a change that reaches such an inventory entry.
std::vector<std::string> read_changed(const Value& list, std::string_view group) {
  std::vector<std::string> changed;
  for (const Value& item : list.items()) {
    const auto text = item.text();
    if (!text) continue;
    const std::string component = text->substr(0, text->find(':'));
    if (check_name(component, item)) changed.push_back(qualified(group, component) + text->substr(component.size()));
  }
  return changed;
}

void check_components(const Value& each, Role role, const Profile& profile) {
  if (profile.role(role) == nullptr) return;
  std::vector<std::string_view> own;
  for (const Component& component : profile.components) {
    if (component.role == role) own.push_back(std::string_view{component.name}.substr(name_of(role).size() + 1));
  }
  for (const Value& item : each.one_or_more()) {
    const std::string_view name = item.written().substr(0, item.written().find(':'));
    const Component* component = profile.component(qualified(name_of(role), name));
    if (!is_word(name, "._-") || (component != nullptr && component->role == role)) continue;
    item.error(fmt::format("the role {} has no component `{}`; {}", name_of(role), name, suggest(name, own)));
  }
}

void read_times(const Fields& fields, StepSpec& step) {
  const auto takes = fields["takes"].one_or_more();
  for (const Value& item : takes) step.takes.push_back(item.duration().value_or(Duration{}));
  if (takes.size() > 1 && takes.size() != fields["each"].items().size()) {
    fields["takes"].error("`takes` needs one duration, or one for each entry of `each`");
  }
  if (step.takes.empty()) step.takes.emplace_back();
  step.takes_unstaged = fields["takes_unstaged"].duration();

  const Duration longest = std::max(std::ranges::max(step.takes), step.takes_unstaged.value_or(Duration{}));
  step.deadline = fields["deadline"].positive_duration().value_or(std::max(3 * longest, shortest_default_deadline));
}

void read_quorum(const Fields& fields, StepSpec& step) {
  if (!fields["quorum"]) {
    fields["patience"].refuse("`patience` goes only with `quorum: min_healthy_gpus`");
  } else if (step.role || fields["op"]) {
    fields["quorum"].key_error("`quorum` goes only on a step of the `pod` group that has no `op`");
  } else if (fields["quorum"].one_of(words("min_healthy_gpus"))) {
    step.patience = fields["patience"].duration().value_or(default_patience);
  }
}

void read_device_keys(const Fields& fields, const Profile& profile, StepSpec& step) {
  const std::string_view group = name_of(*step.role);
  step.each = read_names(fields["each"], group);
  check_components(fields["each"], *step.role, profile);
  step.changed = read_changed(fields["changed"], group);
  check_components(fields["changed"], *step.role, profile);
  if (fields["each"]) {
    fields["gate"].refuse("a step with `each` cannot have a `gate`; measure in a step of its own");
  }
  step.serial = fields["serial"].flag().value_or(false);
  if (step.serial && !fields["each"]) fields["serial"].key_error("`serial` goes only with `each`");
  step.upload = fields["upload"].bandwidth();
  step.upload_takes = fields["upload_takes"].positive_duration();
  if (!fields["upload"]) fields["upload_takes"].refuse("`upload_takes` goes only with `upload`");
  if (fields["at_once"]) {
    const Fields at_once = fields["at_once"].fields(words("per", "max", "among"));
    step.at_once = {.per = at_once["per"].choice<AtOnce::Per>().value_or(AtOnce::Per::pod),
                    .max = at_once.required("max").limit(1).value_or(Limit{}),
                    .among = at_once["among"].name().value_or("")};
  }
}

void refuse_idle_keys(const Fields& fields, const StepSpec& step) {
  if (!step.role && !fields["op"]) {
    for (const std::string_view key :
         words("with", "gate", "takes", "takes_unstaged", "deadline", "retries", "retry_from"))
      fields[key].refuse(fmt::format("`{}` goes only with `op`", key));
  } else if (step.gate == Gate::stress) {
    for (const std::string_view key : words("takes", "takes_unstaged"))
      fields[key].refuse(
          fmt::format("the policy's `gates.stress` says how long a stress test takes; remove `{}`", key));
  }
}

WrittenStep read_step(const Value& entry, std::string_view group, const Profile& profile) {
  const Fields fields = entry.fields(step_keys);
  StepSpec step{.name = fmt::format("{}.{}", group, entry.key()), .role = parse_enum<Role>(group)};
  if (!is_word(entry.key(), "_-")) entry.key_error("a step's name holds only letters, digits, `_` and `-`");
  if (is_reserved(step.name)) {
    entry.key_error(fmt::format("`{}` is a step that podwave adds itself; choose another name", step.name));
  }
  step.op = (step.role ? fields.required("op") : fields["op"]).name().value_or("");
  step.gate = fields["gate"].choice<Gate>();
  step.when = read_names(fields["when"], group);
  step.unless = read_names(fields["unless"], group);
  step.under_jobs = fields["under_jobs"].choice<StepSpec::UnderJobs>().value_or(StepSpec::UnderJobs::no);
  step.after = read_names(fields["after"], group);
  step.live = fields["live"].flag().value_or(false);
  step.ahead_only = fields["ahead_only"].flag().value_or(false);
  if (step.ahead_only && !step.live) fields["ahead_only"].key_error("`ahead_only` goes only with `live: true`");
  step.retries = fields["retries"].whole(0, 100).value_or(step.retries);
  if (const auto from = fields["retry_from"].name(); from && fields["op"]) step.retry_from = qualified(group, *from);
  step.settings = read_settings(fields["with"]);
  read_times(fields, step);
  read_quorum(fields, step);

  if (step.role) {
    read_device_keys(fields, profile, step);
  } else {
    for (const std::string_view key : words("each", "changed", "serial", "at_once", "upload", "upload_takes")) {
      fields[key].refuse(fmt::format("`{}` goes only on a device's step; move the step to a role", key));
    }
  }
  refuse_idle_keys(fields, step);
  return {std::move(step), entry, fields};
}

}  // namespace

std::vector<WrittenStep> read_steps(const Value& groups, const Profile& profile) {
  constexpr auto group_names = words("compute", "switch", "power", "pod");
  static_assert(group_names.size() == enum_names(Role{}).size() + 1);
  const Fields by_name = groups.fields(group_names);

  std::vector<WrittenStep> steps;
  for (const std::string_view group : group_names) {
    const auto role = parse_enum<Role>(group);
    if (role && !profile.roles.empty() && profile.role(*role) == nullptr) {
      by_name[group].refuse(
          fmt::format("there are steps for `{}`, which is not among the `roles`; add it there", group));
    }
    for (const Value& entry : by_name[group].entries()) {
      if (steps.size() == most_steps) {
        entry.key_error(fmt::format("a profile has at most {} steps", most_steps));
        return {};
      }
      steps.push_back(read_step(entry, group, profile));
    }
  }
  return steps;
}

}  // namespace podwave::loader
