#include "adapters/emulator/lab_release.hpp"

#include <fmt/core.h>

#include "plans/base/text.hpp"

namespace podwave::emulator {
namespace {

constexpr std::uint64_t small_image_bytes = std::uint64_t{48} << 10;
/// A lab's opaque images begin with this line, then `ID=VERSION` lines and an empty one.
constexpr std::string_view version_header = "emulated image\n";

}  // namespace

std::vector<const Item*> LabRelease::changed_items(Component component) const {
  std::vector<const Item*> changed;
  for (const Item& item : items) {
    if (item.component != component || item.old_version == item.new_version) continue;
    if (std::ranges::count(changed, item.pattern, &Item::pattern) == 0) changed.push_back(&item);
  }
  return changed;
}

Versions LabRelease::versions_of(Component component) const {
  Versions versions;
  for (const Item* item : changed_items(component)) versions.emplace_back(item->pattern, item->version(generation));
  return versions;
}

Generation LabRelease::generation_of(Component component) const {
  if (generation == Generation::new_release) return generation;
  Generation earliest = Generation::old_release;
  for (const Item* item : changed_items(component)) {
    earliest = std::min(earliest, item->generation_of(item->version(generation)).value());
  }
  return earliest;
}

std::uint64_t LabRelease::bytes_for(std::uint64_t full_size) const {
  return size == ImageSize::small ? std::min(small_image_bytes, full_size) : full_size;
}

LabComponent& LabRelease::add(Component component, std::optional<File> file) {
  entries.push_back({{std::string(name_of(component)), versions_of(component)}, std::move(file)});
  return entries.back().component;
}

LabComponent& LabRelease::add_opaque(Component component, std::string file_name, std::uint64_t full_size,
                                     Versions versions) {
  if (versions.empty()) versions = versions_of(component);
  std::string header(version_header);
  for (const auto& [id, version] : versions) header += fmt::format("{}={}\n", id, version);
  LabComponent& entry = add(component, File{std::move(file_name), header + "\n", bytes_for(full_size)});
  entry.versions = std::move(versions);
  return entry;
}

Versions versions_in_image(const SiteSpec& site, std::string_view file_name, std::string_view head) {
  if (!head.starts_with(version_header)) {
    // A copy on a host may have something and a dash before its name.
    for (;; file_name.remove_prefix(file_name.find('-') + 1)) {
      if (const auto known = site.known_images.find(file_name); known != site.known_images.end()) return known->second;
      if (file_name.find('-') == std::string_view::npos) return {};
    }
  }
  Versions versions;
  head.remove_prefix(version_header.size());
  for (const std::string_view line : split(head.substr(0, head.find("\n\n")), '\n')) {
    const std::size_t sign = line.find('=');
    if (sign != std::string_view::npos) versions.emplace_back(line.substr(0, sign), printable(line.substr(sign + 1)));
  }
  return versions;
}

}  // namespace podwave::emulator
