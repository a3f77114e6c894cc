#include <algorithm>
#include <deque>
#include <set>

#include <fmt/core.h>

#include "plans/loader/release_targets.hpp"
#include "plans/spelling.hpp"

namespace podwave {
namespace loader {
namespace {

const Component* find_component(const Value& entry, const Profile& profile) {
  std::vector<std::string_view> installable;
  for (const Component& component : profile.components) {
    const bool is_installed = std::ranges::any_of(profile.steps, [&](const StepSpec& step) {
      return step.installs() && std::ranges::find(step.each, component.name) != step.each.end();
    });
    if (is_installed && component.name == entry.key()) return &component;
    if (is_installed) installable.emplace_back(component.name);
  }
  if (profile.component(entry.key()) != nullptr) {
    entry.key_error(fmt::format("no step of {} installs `{}`; remove it here, or add such a step to the profile",
                                profile.name, entry.key()));
  } else {
    entry.key_error(
        fmt::format("{} has no component `{}`; {}", profile.name, entry.key(), suggest(entry.key(), installable)));
  }
  return nullptr;
}

/// Reads a release and those that it names, breadth first, and each file once.
class ReleaseReader {
 public:
  ReleaseReader(const Profiles& profiles, NamedFiles named, Problems& problems)
      : profiles_(profiles), named_(named), problems_(problems) {}

  Release read_all(const std::filesystem::path& file) {
    is_new(file);
    Release release = read_one(file);
    while (!waiting_.empty()) {
      const std::filesystem::path next = std::move(waiting_.front());
      waiting_.pop_front();
      for (Target& target : read_one(next).targets) release.previous.push_back(std::move(target));
    }
    return release;
  }

 private:
  bool is_new(const std::filesystem::path& file) {
    std::error_code error;
    const auto real = std::filesystem::canonical(file, error);
    return seen_.insert(error ? file : real).second;
  }

  Release read_one(const std::filesystem::path& file) {
    Document document{file, problems_};
    const Fields root = document.root().fields(words("format", "name", "previous", "platforms", "all_or_nothing"));
    Release release{.name = root.required("name").name().value_or(""),
                    .all_or_nothing = root["all_or_nothing"].flag().value_or(false)};
    for (const Value& platform : root.required("platforms").some_entries()) read_platform(platform, release);
    for (const Value& item : root["previous"].items()) {
      const auto earlier = item.file(NamedFiles::must_exist);
      if (earlier && is_new(*earlier)) waiting_.push_back(document.source().name_for(*earlier));
    }
    return release;
  }

  void read_platform(const Value& platform, Release& release) const {
    const Profile* profile = find_profile(profiles_, platform.key());
    if (profile == nullptr) {
      platform.key_error(
          fmt::format("unknown platform `{}`; {}", platform.key(), suggest(platform.key(), keys_of(profiles_))));
      return;
    }
    if (std::ranges::count(release.targets, profile->name, &Target::platform) > 0) {
      platform.key_error(fmt::format("{} is listed twice, under two of its names; keep one", profile->name));
      return;
    }
    for (const Value& entry : platform.some_entries()) {
      const Component* component = find_component(entry, *profile);
      if (component == nullptr) continue;
      for (Target& target : read_targets(entry, *component, named_)) {
        target.release = release.name;
        target.platform = profile->name;
        release.targets.push_back(std::move(target));
      }
    }
  }

  const Profiles& profiles_;
  NamedFiles named_;
  Problems& problems_;
  std::set<std::filesystem::path> seen_;
  std::deque<std::filesystem::path> waiting_;
};

}  // namespace
}  // namespace loader

Release load_release(const std::filesystem::path& file, const Profiles& profiles, NamedFiles named,
                     Problems& problems) {
  return loader::ReleaseReader{profiles, named, problems}.read_all(file);
}

}  // namespace podwave
