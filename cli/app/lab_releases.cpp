#include "cli/app/lab_releases.hpp"

#include <algorithm>

#include <fmt/core.h>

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
  if (generation == Generation::old_release) lines.emplace_back("downgrade: true");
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

}  // namespace

void write_lab_releases(const std::filesystem::path& folder, std::span<const emulator::PodSpec> pods,
                        const Profiles& profiles, emulator::ImageSize size) {
  std::string old_text = "# What the racks run at first.\nformat: 1\nname: old\nplatforms:\n";
  std::string new_text = "# All but the power shelves.\nformat: 1\nname: new\nprevious: [old.yaml]\nplatforms:\n";
  std::string sprint_text =
      "# new.yaml, and the power shelves.\nformat: 1\nname: sprint\nprevious: [old.yaml]\nplatforms:\n";
  std::vector<emulator::Model> done;
  for (const emulator::PodSpec& pod : pods) {
    if (std::ranges::count(done, pod.model) > 0) continue;
    done.push_back(pod.model);
    const auto text_of = [&](Generation generation) {
      return platform_text(emulator::write_lab_images(folder / "images", pod.model, pods, generation, size),
                           *profiles.find(name_of(pod.model))->second, generation);
    };
    const PlatformText before = text_of(Generation::old_release);
    const PlatformText after = text_of(Generation::new_release);
    old_text.append(before.trays).append(before.shelves);
    new_text.append(after.trays);
    sprint_text.append(after.trays).append(after.shelves);
  }
  write_file(folder / "old.yaml", old_text);
  write_file(folder / "new.yaml", new_text);
  write_file(folder / "sprint.yaml", sprint_text);
}

}  // namespace podwave::cli
