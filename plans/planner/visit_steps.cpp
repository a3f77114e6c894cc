#include "plans/planner/visit_steps.hpp"

#include <algorithm>

#include "plans/operations.hpp"

namespace podwave::visit_steps {
namespace {

using namespace std::chrono_literals;

/// Long enough for any training job. The pod is then given back as it was.
constexpr Duration longest_wait_for_jobs = 24h * 60;

StepSpec scheduler_step(std::string name, std::optional<Role> role, std::string_view op) {
  return {.name = std::move(name), .role = role, .op = std::string{op}, .takes = {0s}, .deadline = 5min, .retries = 5};
}

std::string qualified(Role role, std::string_view step) {
  return std::string{name_of(role)}.append(".").append(step);
}

std::vector<StepSpec> make_all() {
  std::vector<StepSpec> all{scheduler_step("pod.drain", std::nullopt, operations::drain),
                            scheduler_step("pod.return", std::nullopt, operations::resume),
                            {.name = "pod.empty",
                             .op = std::string{operations::await_empty},
                             .takes = {0s},
                             .deadline = longest_wait_for_jobs,
                             .retry_from = "pod.drain"},
                            {.name = "pod.restored", .patience = 5min, .takes = {0s}},
                            {.name = "pod.validated", .patience = 60s, .takes = {0s}}};
  for (const std::string_view word : enum_names(Role{})) {
    const Role role = *parse_enum<Role>(word);
    all.push_back(scheduler_step(qualified(role, "return"), role, operations::resume));
    all.push_back({.name = qualified(role, "survey"),
                   .role = role,
                   .op = std::string{operations::inventory},
                   .live = true,
                   .takes = {0s},
                   .deadline = 5min});
  }
  return all;
}

const StepSpec* named(std::string_view name) {
  static const std::vector<StepSpec> all = make_all();
  const auto found = std::ranges::find(all, name, &StepSpec::name);
  return found == all.end() ? nullptr : &*found;
}

}  // namespace

const StepSpec& survey(Role role) {
  return *named(qualified(role, "survey"));
}

const StepSpec& drain() {
  return *named("pod.drain");
}

const StepSpec& empty() {
  return *named("pod.empty");
}

const StepSpec& restored() {
  return *named("pod.restored");
}

const StepSpec& validated() {
  return *named("pod.validated");
}

const StepSpec& pod_return() {
  return *named("pod.return");
}

const StepSpec& late_return(Role role) {
  return *named(qualified(role, "return"));
}

const StepSpec* find(const Profile& profile, std::string_view name) {
  const StepSpec* own = profile.step(name);
  return own != nullptr ? own : named(name);
}

}  // namespace podwave::visit_steps
