// Checks the graph that a profile's steps make, and sorts it.
#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "plans/base/text.hpp"
#include "plans/loader/profile_parts.hpp"
#include "plans/spelling.hpp"

namespace podwave::loader {
namespace {

class StepOrder {
 public:
  explicit StepOrder(const std::vector<WrittenStep>& steps) {
    for (const WrittenStep& step : steps) by_name_.emplace(step.spec.name, &step);
    for (const WrittenStep& step : steps) place(step);
    if (!is_sound_) return;
    for (const WrittenStep& step : steps) check_retry(step);
  }

  std::vector<StepSpec> take() { return std::move(sorted_); }

 private:
  /// The step that `mention`, written in `step`, names.
  const WrittenStep* find(const WrittenStep& step, const Value& mention) {
    const std::string_view written = mention.written();
    if (!is_word(written, "._-")) return nullptr;  // It was reported when it was read.
    const std::string_view group = std::string_view{step.spec.name}.substr(0, step.spec.name.find('.'));
    const std::string name = qualified(group, written);
    if (const auto found = by_name_.find(name); found != by_name_.end()) return found->second;

    auto candidates = keys_of(by_name_);
    const auto elsewhere =
        std::ranges::find_if(by_name_, [&](const auto& other) { return other.second->entry.key() == written; });
    if (elsewhere != by_name_.end()) candidates = {elsewhere->first};
    mention.error(fmt::format("there is no step `{}`; {}", name, suggest(name, candidates)));
    is_sound_ = false;
    return nullptr;
  }

  void place(const WrittenStep& step) {
    const std::string& name = step.spec.name;
    if (!seen_.insert(name).second) return;
    path_.push_back(name);
    for (const std::string_view key : words("after", "when", "unless")) {
      for (const Value& mention : step.fields[key].items()) {
        const WrittenStep* earlier = find(step, mention);
        if (earlier == nullptr || closes_cycle(*earlier, mention)) continue;
        place(*earlier);
        if (key == "after") follow(step, *earlier, mention);
      }
    }
    path_.pop_back();
    sorted_.push_back(step.spec);
  }

  bool closes_cycle(const WrittenStep& earlier, const Value& mention) {
    const auto start = std::ranges::find(path_, earlier.spec.name);
    if (start == path_.end()) return false;
    mention.error(fmt::format("these steps wait for each other: {} -> {}; remove one of the links",
                              join({start, path_.end()}, " -> "), *start));
    is_sound_ = false;
    return true;
  }

  void follow(const WrittenStep& step, const WrittenStep& earlier, const Value& mention) {
    if (step.spec.live && !earlier.spec.live) {
      mention.error(fmt::format("a live step runs before the drain, so it cannot follow `{}`, which is not live",
                                earlier.spec.name));
    }
    auto& ancestors = ancestors_[step.spec.name];
    const auto& inherited = ancestors_[earlier.spec.name];
    ancestors.insert(inherited.begin(), inherited.end());
    ancestors.insert(earlier.spec.name);
  }

  void check_retry(const WrittenStep& step) {
    if (!step.spec.retry_from) return;
    const Value mention = step.fields["retry_from"];
    const WrittenStep* from = find(step, mention);
    if (from == nullptr) return;
    if (from->spec.role == step.spec.role && ancestors_[step.spec.name].contains(from->spec.name)) return;
    mention.error(fmt::format("`retry_from` must name a step of the same group that `{}` comes after", step.spec.name));
  }

  std::map<std::string, const WrittenStep*, std::less<>> by_name_;
  std::map<std::string, std::set<std::string>> ancestors_;
  std::set<std::string> seen_;
  /// The steps being placed, each waiting for the next.
  std::vector<std::string> path_;
  std::vector<StepSpec> sorted_;
  /// Whether every link could be followed.
  bool is_sound_ = true;
};

}  // namespace

std::vector<StepSpec> order_steps(const std::vector<WrittenStep>& steps) {
  return StepOrder{steps}.take();
}

}  // namespace podwave::loader
