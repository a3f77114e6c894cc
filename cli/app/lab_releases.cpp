#include "cli/app/lab_releases.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/emulator/blueprint.hpp"
#include "plans/base/digest.hpp"
#include "plans/base/files.hpp"
#include "plans/base/text.hpp"
#include "plans/release.hpp"

namespace podwave::cli {
namespace {

using emulator::Generation;
using emulator::LabComponent;
using Texts = std::vector<std::string>;

template <class Pairs>
std::string flow_map(const Pairs& pairs) {
  Texts items;
  items.reserve(pairs.size());
  for (const auto& [key, value] : pairs) items.push_back(fmt::format(R"({}: "{}")", key, value));
  return fmt::format("{{{}}}", join(items));
}

Texts target_lines(const LabComponent& target, const Component* component, Generation generation) {
  Texts lines;
  if (!target.match.empty()) lines.push_back("match: " + flow_map(target.match));
  const bool is_own_entry =
      target.versions.size() == 1 && component != nullptr && target.versions.front().first == component->inventory_id;
  if (is_own_entry || target.match.contains(psid_key)) {
    lines.push_back(fmt::format(R"(version: "{}")", target.versions.at(0).second));
  } else if (!target.versions.empty()) {
    lines.emplace_back("expect:");
    for (const auto& [entry, version] : target.versions)
      lines.push_back(fmt::format(R"(  "{}": "{}")", entry, version));
  }
  if (!target.packages.empty()) lines.push_back(fmt::format(R"(packages: ["{}"])", join(target.packages, R"(", ")")));
  if (target.image.empty()) return lines;
  lines.push_back("image: images/" + target.image.filename().string());
  lines.push_back(fmt::format(R"(sha256: "{}")", sha256_of_file(target.image)));
  if (generation != Generation::new_release) lines.emplace_back("downgrade: true");
  return lines;
}

struct PlatformText {
  std::string trays;
  std::string shelves;
};

PlatformText platform_text(const std::vector<LabComponent>& targets, const Profile& profile, Generation generation) {
  PlatformText whole{fmt::format("  {}:\n", profile.name)};
  for (const LabComponent& first : targets) {
    if (&*std::ranges::find(targets, first.name, &LabComponent::name) != &first) continue;
    std::string& text = first.name.starts_with("power.") ? whole.shelves : whole.trays;
    const bool has_variants = !first.match.empty();
    text += fmt::format("    {}:\n{}", first.name, has_variants ? "      variants:\n" : "");
    for (const LabComponent& target : targets) {
      if (target.name != first.name) continue;
      std::string_view indent = has_variants ? "        - " : "      ";
      for (const std::string& line : target_lines(target, profile.component(first.name), generation)) {
        text += fmt::format("{}{}\n", indent, line);
        if (has_variants) indent = "          ";
      }
    }
  }
  return whole;
}

struct Platforms {
  std::string without_shelves = "platforms:\n";
  std::string whole = without_shelves;
};

/// The first pod of each model.
std::vector<const emulator::PodSpec*> samples_of(std::span<const emulator::PodSpec> pods) {
  std::vector<const emulator::PodSpec*> samples;
  for (const emulator::PodSpec& pod : pods) {
    if (std::ranges::count(samples, pod.model, &emulator::PodSpec::model) == 0) samples.push_back(&pod);
  }
  return samples;
}

/// What the emulated devices insist on. Empty if that is nothing.
std::string rules_text(std::span<const emulator::PodSpec* const> samples) {
  std::string text;
  for (const emulator::PodSpec* pod : samples) {
    Texts rules;
    for (const emulator::DeviceSpec& device : pod->devices) {
      for (const emulator::Item& item : emulator::blueprint_of(pod->model).items_of(device)) {
        std::string rule = fmt::format("    - {{stepping_stone: {}, from: [\"{}\"], via: older.yaml}}\n",
                                       name_of(item.component), item.oldest_version);
        if (item.has_stepping_stone() && std::ranges::count(rules, rule) == 0) rules.push_back(std::move(rule));
      }
    }
    if (!rules.empty()) text += fmt::format("  {}:\n{}", name_of(pod->model), join(rules, ""));
  }
  return text.empty() ? text : "rules:\n" + text;
}

}  // namespace

void write_lab_releases(const std::filesystem::path& folder, std::span<const emulator::PodSpec> pods,
                        const Profiles& profiles, Generation earliest, emulator::ImageSize size) {
  const auto samples = samples_of(pods);
  const auto platforms_of = [&](Generation generation) {
    Platforms all;
    for (const emulator::PodSpec* pod : samples) {
      const PlatformText text =
          platform_text(emulator::write_lab_images(folder / "images", pod->model, pods, generation, size),
                        *profiles.find(name_of(pod->model))->second, generation);
      all.without_shelves.append(text.trays);
      all.whole.append(text.trays).append(text.shelves);
    }
    return all;
  };
  const auto write = [&](std::string_view name, std::string_view comment, const std::string& body) {
    write_file(folder / fmt::format("{}.yaml", name),
               fmt::format("# {}\nformat: 1\nname: {}\n{}", comment, name, body));
  };

  using enum Generation;
  Texts previous;
  for (const Generation generation : {old_release, older_release, oldest_release}) {
    if (generation < earliest) break;
    write(name_of(generation),
          earliest == old_release ? "What the racks run at first." : "What racks may run at first.",
          platforms_of(generation).whole);
    previous.push_back(fmt::format("{}.yaml", name_of(generation)));
  }
  const std::string head =
      fmt::format("previous: [{}]\n{}", join(previous), earliest == oldest_release ? rules_text(samples) : "");
  const Platforms newest = platforms_of(new_release);
  write("new", "All but the power shelves.", head + newest.without_shelves);
  write("sprint", "new.yaml, and the power shelves.", head + newest.whole);
}

}  // namespace podwave::cli
