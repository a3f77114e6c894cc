#include "plans/package/contents.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/core.h>

#include "plans/base/numbers.hpp"
#include "plans/base/text.hpp"

namespace podwave::pldm {
namespace {

using Words = std::vector<std::string>;

/// The part numbers in packages' names, from the guide to NVIDIA's updater.
struct Board {
  std::string_view number;
  Role role;
  /// How the names of its platforms start. None if it is on many.
  std::array<std::string_view, 2> families;
};
constexpr auto boards = std::to_array<Board>({
    {"p4972", Role::compute, {"gb200"}},
    {"p4975", Role::compute, {"gb200"}},
    {"p4058", Role::compute, {"gb300"}},
    {"p4059", Role::compute, {"gb300"}},
    {"p4110", Role::compute, {"vr"}},
    {"p4109", Role::compute, {"vr"}},
    {"p4978", Role::switch_tray, {"gb200", "gb300"}},
    {"n6100", Role::switch_tray, {"vr"}},
    {"dgx", Role::compute, {}},
    {"hgx", Role::compute, {}},
});

/// Its runs of letters and digits, in lower case.
Words words_in(std::string_view text) {
  Words found{""};
  for (const char letter : lower_case(text)) {
    if (std::isalnum(static_cast<unsigned char>(letter)) != 0) {
      found.back() += letter;
    } else if (!found.back().empty()) {
      found.emplace_back();
    }
  }
  if (found.back().empty()) found.pop_back();
  return found;
}

bool has(const Words& words, std::string_view word) {
  return std::ranges::find(words, word) != words.end();
}

Words unpadded(std::string_view version) {
  Words numbers = words_in(version);
  for (std::string& number : numbers) number.erase(0, std::min(number.find_first_not_of('0'), number.size() - 1));
  return numbers;
}

bool is_untagged(std::string_view plain, std::string_view tagged) {
  const Words wanted = unpadded(plain);
  return wanted.size() > 1 &&
         std::ranges::any_of(split(tagged, '_'), [&](std::string_view piece) { return unpadded(piece) == wanted; });
}

/// A tray's two controllers share an identifier, and often a version.
bool is_other_controller(const HeldImage& image, const Part& part) {
  return image.kind.is_controller() && part.kind.is_controller() && image.kind != part.kind;
}

void add_images(const Package& package, std::vector<HeldImage>& images) {
  const Words name = words_in(package.version);
  const bool is_for_baseboard = has(name, "hgx") || has(name, "hmc");
  for (const ComponentImage& image : package.components) {
    for (const Package& inner : image.inner) add_images(inner, images);
    if (!image.inner.empty()) continue;
    const std::string label = image.name.substr(0, image.name.find(':'));
    PartKind kind{label};
    if (is_for_baseboard && kind.is_controller()) kind = PartKind{"HMC"};
    images.push_back(
        {label.empty() ? fmt::format("0x{:04x}", image.identifier) : label, kind, image.identifier, image.version});
  }
}

}  // namespace

PartKind::PartKind(std::string_view name) {
  const Words all = words_in(name);
  for (std::string word : all) {
    word.erase(word.find_last_not_of("0123456789") + 1);
    if (word.starts_with("host")) word.erase(0, 4);
    if (word == "sbios" || word == "cpu") word = "bios";
    if (word == "smr") word = "fpga";
    if (word != "hgx" && word != "mgx" && word != "fw" && word != "sxm") word_ += word;
  }
  if (has(all, "erot")) word_ = "erot";
  if (word_ == "bmc" && has(all, "hgx")) word_ = "hmc";
}

bool PartKind::is_well_known() const {
  return is_controller() || word_ == "bios" || word_ == "gpu" || word_ == "fpga" || word_ == "cpld";
}

Part::Part(std::string_view id, const Observation& seen) : kind(id) {
  const auto found = seen.software_ids.find(id);
  // Other makers' are decimal numbers or words, and no package has them.
  if (found == seen.software_ids.end() || !lower_case(found->second).starts_with("0x")) return;
  const auto number = integer_from<std::uint16_t>(std::string_view{found->second}.substr(2), 16);
  if (number && *number != 0) identifier = number;
}

Contents::Contents(const Package& package) : name_(package.version) {
  add_images(package, images_);
}

std::vector<const HeldImage*> Contents::images_for(const Part& part) const {
  std::vector<const HeldImage*> numbered;
  std::vector<const HeldImage*> named;
  for (const HeldImage& image : images_) {
    if (image.identifier == part.identifier && !is_other_controller(image, part)) numbered.push_back(&image);
    if (image.kind == part.kind && part.kind != PartKind{""}) named.push_back(&image);
  }
  return numbered.empty() ? named : numbered;
}

bool Contents::mentions(std::string_view version, const Part& part) const {
  return names_version(name_, version) || std::ranges::any_of(images_, [&](const HeldImage& image) {
           return !is_other_controller(image, part) && may_report(image.version, version);
         });
}

std::optional<std::string> Contents::other_board(const Profile& profile, Role role) const {
  const Words name = words_in(name_);
  const auto* const board = std::ranges::find_if(boards, [&](const Board& one) { return has(name, one.number); });
  if (board == boards.end()) return std::nullopt;
  const std::string_view family = split(profile.name, '-').front();
  const auto is_of_family = [&](const Board& one) { return std::ranges::count(one.families, family) > 0; };
  const auto& [first, second] = board->families;
  const bool may_be_here = first.empty() || is_of_family(*board) || std::ranges::none_of(boards, is_of_family);
  if (board->role == role && may_be_here) return std::nullopt;
  return fmt::format("a {} tray{}{}{}{}", podwave::name_of(board->role), first.empty() ? "" : " of ", first,
                     second.empty() ? "" : " or ", second);
}

std::string Contents::summary() const {
  Words items;
  items.reserve(images_.size());
  for (const HeldImage& image : images_) items.push_back(fmt::format("{} {}", image.label, image.version));
  return printable(join(items), 300);
}

std::vector<std::string> versions_of(const std::vector<const HeldImage*>& images) {
  Words versions;
  for (const HeldImage* image : images) {
    if (!has(versions, image->version)) versions.push_back(image->version);
  }
  return versions;
}

bool may_report(std::string_view image_version, std::string_view reported) {
  return same_version(image_version, reported) || is_untagged(image_version, reported) ||
         is_untagged(reported, image_version);
}

bool has_tag_beyond(std::string_view reported, std::string_view version) {
  const auto is_tagged = [](std::string_view text) {
    return text.find('_') != std::string_view::npos && text.find('.') != std::string_view::npos;
  };
  return is_tagged(reported) && !is_tagged(version);
}

bool names_version(std::string_view name, std::string_view version) {
  const Words wanted = words_in(version);
  const bool is_telling = wanted.size() > 1 || version.size() >= 6;
  const Words given = words_in(name);
  return is_telling && !std::ranges::search(given, wanted).empty();
}

bool names_recovery(std::string_view name) {
  return lower_case(name).find("_recovery") != std::string::npos;
}

}  // namespace podwave::pldm
