#include <algorithm>
#include <deque>
#include <set>

#include <fmt/core.h>

#include "plans/base/text.hpp"
#include "plans/loader/document.hpp"
#include "plans/spelling.hpp"

namespace podwave {
namespace loader {
namespace {

constexpr std::size_t longest_file_name = 200;

std::vector<std::string> read_versions(const Value& value) {
  std::vector<std::string> versions;
  for (const Value& item : value.one_or_more()) {
    if (auto version = item.text()) versions.push_back(std::move(*version));
  }
  return versions;
}

std::vector<Expectation> read_expectations(const Fields& fields, const Component& component) {
  fields.require_either("version", "expect");
  if (fields["version"]) return {{component.inventory_id, read_versions(fields["version"])}};
  std::vector<Expectation> expect;
  for (const Value& entry : fields["expect"].some_entries()) {
    if (trim(entry.key()).empty()) entry.key_error("name an inventory entry here, such as \"HGX_FW_GPU_*\"");
    expect.push_back({entry.key(), read_versions(entry)});
  }
  return expect;
}

std::string read_digest(const Value& value) {
  const auto text = value.text();
  if (!text) return "";
  std::string digest = lower_case(*text);
  if (digest.size() != 64 || digest.find_first_not_of("0123456789abcdef") != std::string::npos) {
    value.error("`sha256` takes 64 hex digits, as `sha256sum IMAGE` prints them");
  }
  return digest;
}

std::optional<Image> read_image(const Fields& fields, NamedFiles named) {
  if (!fields["image"]) {
    fields.lacks("`image` is missing here; add the file to install, and its `sha256`");
    return std::nullopt;
  }
  Image image{.file = fields["image"].file(named).value_or(""), .sha256 = read_digest(fields.required("sha256"))};
  const std::string name = image.file.filename().string();
  if (!image.file.empty() && (name.size() > longest_file_name || !is_word(name, "._+-"))) {
    fields["image"].error(fmt::format(
        "the file name `{}` is sent to devices; rename it to use up to {} letters, digits, `.`, `_`, `+` and `-`, "
        "beginning with a letter or digit",
        name, longest_file_name));
  }
  return image;
}

bool is_pinned_package(std::string_view text) {
  const auto parts = split(text, '=');
  // apt takes a last `-` as "remove this", and a last `+` as "install this".
  return parts.size() == 2 && is_word(parts[0], ".+:_-") && is_word(parts[1], ".+:~_-") && !text.ends_with('-') &&
         !text.ends_with('+');
}

std::vector<std::string> read_packages(const Fields& fields) {
  if (!fields["packages"]) fields.lacks("`packages` is missing here; list them as name=version");
  std::vector<std::string> packages;
  std::set<std::string> names;
  for (const Value& item : fields["packages"].one_or_more()) {
    const auto text = item.text();
    if (!text) continue;
    const std::string name = text->substr(0, text->find('='));
    if (!is_pinned_package(*text)) {
      item.error(fmt::format(
          "`{}` is not a package with its version; write name=version, such as nvidia-imex=580.126.20-1", *text));
    } else if (!names.insert(name).second) {
      item.error(fmt::format("the package `{}` is listed twice; keep one version", name));
    }
    packages.push_back(*text);
  }
  return packages;
}

Target read_target(const Value& entry, const Component& component, NamedFiles named) {
  const Fields fields = entry.fields(words("version", "expect", "image", "sha256", "packages", "method", "downgrade"));
  Target target{.component = component.name,
                .expect = read_expectations(fields, component),
                .downgrade = fields["downgrade"].flag().value_or(false)};

  const bool from_image = component.source == Component::Source::image;
  const Value misfit = from_image ? fields["packages"] : fields["image"];
  const std::string advice = fmt::format("`{}` is installed from {}", component.name,
                                         from_image ? "an `image` with its `sha256`" : "`packages`");
  if (misfit) {
    misfit.key_error(fmt::format("{}, not from `{}`", advice, misfit.key()));
  } else if (from_image) {
    fields["method"].refuse(advice + "; remove `method`");
    target.image = read_image(fields, named);
  } else {
    fields["sha256"].refuse(advice + "; remove `sha256`");
    std::ignore = fields["method"].one_of(words("packages"));
    target.packages = read_packages(fields);
  }
  return target;
}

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
    const auto profile = profiles_.find(platform.key());
    if (profile == profiles_.end()) {
      platform.key_error(
          fmt::format("unknown platform `{}`; {}", platform.key(), suggest(platform.key(), keys_of(profiles_))));
      return;
    }
    for (const Value& entry : platform.some_entries()) {
      const Component* component = find_component(entry, *profile->second);
      if (component == nullptr) continue;
      Target& target = release.targets.emplace_back(read_target(entry, *component, named_));
      target.release = release.name;
      target.platform = platform.key();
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
