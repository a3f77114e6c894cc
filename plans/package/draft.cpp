#include "plans/package/draft.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "plans/base/text.hpp"

namespace podwave::pldm {
namespace {

namespace fs = std::filesystem;
using Texts = std::vector<std::string>;

std::string in_quotes(std::string_view text) {
  std::string escaped = "\"";
  for (const char letter : printable(text, 10'000)) {
    if (letter == '"' || letter == '\\') escaped += '\\';
    escaped += letter;
  }
  return escaped + '"';
}

std::string list_of(Texts texts) {
  for (std::string& text : texts) text = in_quotes(text);
  return fmt::format("[{}]", join(texts));
}

/// A link to an image keeps its own name, which is the one that devices are told.
std::string path_from(const fs::path& folder, const fs::path& file) {
  const fs::path there = fs::absolute(file);
  return (fs::relative(there.parent_path(), fs::absolute(folder)) / there.filename()).lexically_normal().string();
}

std::string comment(std::string_view text) {
  return "# " + printable(text);
}

std::string expectation_line(std::string_view key, const DraftExpectation& expectation) {
  const Texts& versions = expectation.versions;
  std::string line = fmt::format("{}:", key);
  if (!versions.empty()) line += ' ' + (versions.size() == 1 ? in_quotes(versions.front()) : list_of(versions));
  return expectation.note.empty() ? line : fmt::format("{}  {}", line, comment(expectation.note));
}

Texts image_lines(const FoundImage& image, const fs::path& folder) {
  return {"image: " + in_quotes(path_from(folder, image.file)), "sha256: " + in_quotes(image.sha256)};
}

Texts target_lines(const DraftTarget& target, const fs::path& folder) {
  const Component& component = *target.component;
  Texts lines;
  lines.reserve(target.match.size());
  for (const auto& [key, value] : target.match)
    lines.push_back(fmt::format("match: {{{}: {}}}", key, in_quotes(value)));
  std::ranges::transform(target.notes, std::back_inserter(lines), comment);
  if (target.expect.size() == 1 && target.expect.front().pattern == component.inventory_id) {
    lines.push_back(expectation_line("version", target.expect.front()));
  } else if (!target.expect.empty()) {
    lines.emplace_back("expect:");
    for (const DraftExpectation& one : target.expect)
      lines.push_back("  " + expectation_line(in_quotes(one.pattern), one));
  }
  if (target.image != nullptr) {
    std::ranges::move(image_lines(*target.image, folder), std::back_inserter(lines));
  } else if (component.source == Component::Source::image) {
    lines.insert(lines.end(), {"image:", "sha256:"});
  } else if (component.source == Component::Source::packages) {
    lines.push_back(target.packages.empty() ? "packages:" : "packages: " + list_of(target.packages));
  }
  return lines;
}

std::string platform_text(const DraftPlatform& platform, const fs::path& folder) {
  std::string text = fmt::format("  {}:\n", platform.profile->name);
  const Component* last = nullptr;
  for (const DraftTarget& target : platform.targets) {
    const bool is_variant = !target.match.empty();
    if (std::exchange(last, target.component) != target.component)
      text += fmt::format("    {}:\n{}", last->name, is_variant ? "      variants:\n" : "");
    std::string_view indent = is_variant ? "        - " : "      ";
    for (const std::string& line : target_lines(target, folder)) {
      text += fmt::format("{}{}\n", indent, line);
      if (is_variant) indent = "          ";
    }
  }
  return text;
}

std::string unplaced_text(const FoundImage& image, const fs::path& folder) {
  const std::string name = image.file.filename().string();
  if (!image.flaw.empty()) return fmt::format("#\n{}\n", comment(fmt::format("{} {}", name, image.flaw)));
  std::string text = "#\n";
  if (image.contents) text += comment("A package of " + image.contents->summary()) + '\n';
  for (const std::string& line : image_lines(image, folder)) text += fmt::format("#      {}\n", line);
  return text;
}

}  // namespace

std::vector<DraftExpectation> fold_entries(std::vector<DraftExpectation> entries, const Component& component,
                                           const Inventory& inventory) {
  const auto is_own = [&](const DraftExpectation& one) { return matches_pattern(component.inventory_id, one.pattern); };
  std::ranges::stable_partition(entries, is_own);
  std::vector<DraftExpectation> folded;
  for (const DraftExpectation& entry : entries) {
    const std::string stem = entry.pattern.substr(0, entry.pattern.find_last_not_of("0123456789") + 1);
    const std::string pattern = is_own(entry) ? component.inventory_id : stem + '*';
    const auto twins = entries_matching(pattern, inventory);
    const bool are_alike =
        twins.size() > 1 && std::ranges::all_of(twins, [&](const auto* twin) {
          const auto other = std::ranges::find(entries, twin->first, &DraftExpectation::pattern);
          return other != entries.end() && other->versions == entry.versions && other->note == entry.note;
        });
    const std::string& name = are_alike ? pattern : entry.pattern;
    if (std::ranges::count(folded, name, &DraftExpectation::pattern) == 0)
      folded.push_back({name, entry.versions, entry.note});
  }
  return folded;
}

std::vector<const FoundImage*> Draft::unplaced() const {
  std::vector<const FoundImage*> left;
  for (const FoundImage& image : images) {
    const auto has_it = [&](const DraftPlatform& platform) {
      return std::ranges::count(platform.targets, &image, &DraftTarget::image) > 0;
    };
    if (std::ranges::none_of(platforms, has_it)) left.push_back(&image);
  }
  return left;
}

std::string write_draft(const Draft& draft, const fs::path& folder) {
  std::string text = fmt::format(
      "# A draft. Fill in or remove each key that has no value: `podwave check` lists them.\nformat: 1\nname: {}\n",
      in_quotes(draft.name));
  Texts previous;
  previous.reserve(draft.previous.size());
  for (const fs::path& file : draft.previous) previous.push_back(path_from(folder, file));
  text += previous.empty()
              ? "# previous: [FILE]  # the releases that the fleet runs now: their images are the way back\n"
              : fmt::format("previous: {}\n", list_of(previous));
  text += "platforms:\n";
  for (const DraftPlatform& platform : draft.platforms) text += platform_text(platform, folder);
  const auto unplaced = draft.unplaced();
  if (!unplaced.empty()) text += "\n# Not placed. To use one, put its two lines under a component, with its version.\n";
  for (const FoundImage* image : unplaced) text += unplaced_text(*image, folder);
  return text;
}

}  // namespace podwave::pldm
