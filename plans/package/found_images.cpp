#include "plans/package/found_images.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "plans/base/digest.hpp"
#include "plans/base/text.hpp"

namespace podwave::pldm {
namespace {

namespace fs = std::filesystem;

/// More than any vendor's bundle has. Each is read whole, so a slip such as `--from /` must end early.
constexpr std::size_t most_files = 1000;

bool is_document(const fs::path& file) {
  constexpr auto extensions =
      words(".yaml", ".yml", ".json", ".txt", ".md", ".pdf", ".html", ".log", ".sig", ".asc", ".sha256", ".md5");
  const std::string name = lower_case(file.filename().string());
  return name.ends_with("sums") || std::ranges::any_of(extensions, [&](auto end) { return name.ends_with(end); });
}

std::set<fs::path> list_files(const fs::path& folder) {
  std::set<fs::path> files;
  std::error_code error;
  for (fs::recursive_directory_iterator at{folder, error}; !error && at != decltype(at){}; at.increment(error)) {
    std::error_code dangling;
    if (at->path().filename().string().starts_with('.')) {
      at.disable_recursion_pending();
    } else if (at->is_regular_file(dangling) && !is_document(at->path())) {
      files.insert(at->path());
    }
    if (files.size() > most_files) {
      throw InputError{fmt::format("{} holds more than {} files; name a folder with one release's images",
                                   folder.string(), with_commas(most_files))};
    }
  }
  if (error) throw InputError{fmt::format("cannot list {}: {}", folder.string(), error.message())};
  if (files.empty()) throw InputError{fmt::format("{} holds no images", folder.string())};
  return files;
}

FoundImage look_into(const fs::path& file, std::string digest) {
  FoundImage image{file, std::move(digest)};
  const auto package = read_package(file);
  if (names_recovery(file.filename().string()) || (package && names_recovery(package->version))) {
    image.flaw = "is a recovery package";
  } else if (package) {
    image.contents.emplace(*package);
  } else if (package.error().kind != Flaw::Kind::not_a_package) {
    image.flaw = package.error().reason;
  }
  return image;
}

/// The images that have the entry's name too. An identifier alone is too little: all kinds of card share one.
std::vector<std::string> versions_named(const Contents& contents, const Part& part) {
  auto images = contents.images_for(part);
  std::erase_if(images, [&](const HeldImage* image) { return image->kind != part.kind; });
  return versions_of(images);
}

/// A root of trust is written by the package of the part that it guards: HGX_FW_ERoT_CPU_0 with HGX_FW_CPU_0.
bool guards_a_written_part(const std::string& entry, const Contents& contents) {
  constexpr std::string_view word = "erot";
  std::string guarded = lower_case(entry);
  const std::size_t at = guarded.find(word);
  if (at == std::string::npos) return false;
  guarded.erase(at, word.size());
  return !contents.images_for({guarded, {}}).empty();
}

}  // namespace

std::vector<FoundImage> find_images(const fs::path& folder) {
  std::vector<FoundImage> images;
  std::set<std::pair<fs::path, std::string>> seen;
  for (const fs::path& file : list_files(folder)) {
    std::string digest = sha256_of_file(file);
    if (seen.emplace(file.filename(), digest).second) images.push_back(look_into(file, std::move(digest)));
  }
  return images;
}

std::vector<const Component*> installable_components(const Profile& profile) {
  std::vector<const Component*> components;
  for (const Component& component : profile.components) {
    if (profile.installs(component)) components.push_back(&component);
  }
  return components;
}

std::vector<const Component*> components_for(const Contents& contents, const Profile& profile) {
  auto components = installable_components(profile);
  std::erase_if(components, [&](const Component* component) {
    const Part own{component->inventory_id, {}};
    return component->source != Component::Source::image || component->in_band || own.kind.spells_freely() ||
           contents.other_board(profile, component->role) || contents.images_for(own).empty();
  });
  return components;
}

bool is_within_reach(const std::string& entry, const Component& component, const Profile& profile) {
  constexpr std::string_view relayed = "HGX_";
  // A scan adds these two for any Redfish server, whatever it calls them itself.
  if (entry == "BMC" || entry == "BIOS" || entry.find_first_of("/~") != std::string::npos) return false;
  return entry.starts_with(relayed) == component.inventory_id.starts_with(relayed) &&
         std::ranges::none_of(profile.components, [&](const Component& other) {
           return other.role == component.role && matches_pattern(other.inventory_id, entry);
         });
}

VersionsByEntry entries_written(const Contents& contents, const Component& component, const Profile& profile,
                                const Observation& seen) {
  VersionsByEntry written;
  for (const auto& [entry, running] : seen.inventory) {
    const Part part{entry, seen};
    if (!matches_pattern(component.inventory_id, entry)) {
      if (!is_within_reach(entry, component, profile) || part.kind.spells_freely()) continue;
      if (part.kind.is_root_of_trust() && !guards_a_written_part(entry, contents)) continue;
    }
    if (auto versions = versions_named(contents, part); !versions.empty()) written[entry] = std::move(versions);
  }
  return written;
}

}  // namespace podwave::pldm
