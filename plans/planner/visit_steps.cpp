#include "plans/planner/visit_steps.hpp"

#include <algorithm>
#include <array>

#include "plans/operations.hpp"

namespace podwave::visit_steps {
namespace {

using namespace std::chrono_literals;

/// Counted from the policy's drain deadline.
constexpr Duration time_to_evict = 24h;

StepSpec scheduler_step(std::string name, std::optional<Role> role, std::string_view op) {
  return {.name = std::move(name), .role = role, .op = std::string{op}, .takes = {0s}, .deadline = 5min, .retries = 5};
}

std::string qualified(std::optional<Role> role, std::string_view step) {
  return std::string{role ? name_of(*role) : "pod"}.append(".").append(step);
}

void add_hooks(std::vector<StepSpec>& all, std::optional<Role> role) {
  for (const std::string_view moment : enum_names(Moment{})) {
    all.push_back({.name = qualified(role, moment),
                   .role = role,
                   .op = std::string{operations::hook},
                   .takes = {0s},
                   .deadline = 5min,
                   .settings = {{"hook", std::string{moment}}}});
  }
}

std::vector<StepSpec> make_all() {
  std::vector<StepSpec> all{scheduler_step("pod.drain", std::nullopt, operations::drain),
                            scheduler_step("pod.keep_out", std::nullopt, operations::drain),
                            scheduler_step("pod.return", std::nullopt, operations::resume),
                            {.name = "pod.empty",
                             .op = std::string{operations::await_empty},
                             .takes = {0s},
                             .deadline = time_to_evict,
                             .retry_from = "pod.drain"},
                            {.name = "pod.admitted", .takes = {0s}},
                            {.name = "pod.trays_only", .takes = {0s}},
                            {.name = "pod.stepped", .takes = {0s}},
                            {.name = "pod.restored", .patience = 5min, .takes = {0s}},
                            {.name = "pod.validated", .patience = 60s, .takes = {0s}}};
  add_hooks(all, std::nullopt);
  for (const std::string_view word : enum_names(Role{})) {
    const Role role = *parse_enum<Role>(word);
    add_hooks(all, role);
    all.push_back(scheduler_step(qualified(role, "return"), role, operations::resume));
    all.push_back({.name = qualified(role, "survey"),
                   .role = role,
                   .op = std::string{operations::inventory},
                   .live = true,
                   .takes = {0s},
                   .deadline = 5min,
                   // Enough to outlast a BMC that happens to restart.
                   .retries = 4});
  }
  return all;
}

const StepSpec* named(std::string_view name) {
  static const auto all = [] {
    std::map<std::string, StepSpec, std::less<>> by_name;
    for (const StepSpec& spec : make_all()) by_name.emplace(spec.name, spec);
    return by_name;
  }();
  const auto found = all.find(name);
  return found == all.end() ? nullptr : &found->second;
}

}  // namespace

const StepSpec& survey(Role role) {
  static const std::array specs{named("compute.survey"), named("switch.survey"), named("power.survey")};
  return **std::ranges::find(specs, std::optional{role}, &StepSpec::role);
}

const StepSpec& admitted() {
  static const StepSpec& spec = *named("pod.admitted");
  return spec;
}

const StepSpec& drain() {
  static const StepSpec& spec = *named("pod.drain");
  return spec;
}

const StepSpec& trays_only() {
  static const StepSpec& spec = *named("pod.trays_only");
  return spec;
}

const StepSpec& keep_out() {
  static const StepSpec& spec = *named("pod.keep_out");
  return spec;
}

const StepSpec& empty() {
  static const StepSpec& spec = *named("pod.empty");
  return spec;
}

const StepSpec& restored() {
  static const StepSpec& spec = *named("pod.restored");
  return spec;
}

const StepSpec& stepped() {
  static const StepSpec& spec = *named("pod.stepped");
  return spec;
}

const StepSpec& validated() {
  static const StepSpec& spec = *named("pod.validated");
  return spec;
}

const StepSpec& giving_back(std::optional<Role> role) {
  return *named(qualified(role, "return"));
}

const StepSpec& hook(Moment moment, std::optional<Role> role) {
  return *named(qualified(role, name_of(moment)));
}

bool takes_pod(const StepSpec& step) {
  return step.op == operations::drain || step.op == operations::await_empty ||
         (step.op == operations::hook && !gives_back(step));
}

bool gives_back(const StepSpec& step) {
  return step.op == operations::resume || (step.op == operations::hook && step.name.ends_with("_return"));
}

const StepSpec* find(const Profile& profile, std::string_view name) {
  const StepSpec* own = profile.step(name);
  return own != nullptr ? own : named(name);
}

}  // namespace podwave::visit_steps
