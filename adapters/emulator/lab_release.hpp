#pragma once

#include "adapters/emulator/catalogue.hpp"

namespace podwave::emulator {

/// What a device's fittings add their components to. A lab asks for each sort of device that it has, and keeps one
/// of the components that have the same name and `match`.
class LabRelease {
 public:
  struct File {
    /// Unlike that of any other image with other content, in any generation and on every model.
    std::string name;
    /// All that is not zeros.
    std::string header;
    std::uint64_t bytes = 0;
  };
  struct Entry {
    /// Its `image` is set when the file is written.
    LabComponent component;
    std::optional<File> file;
  };

  /// One of each set of twins that differs between the old and the new generation.
  [[nodiscard]] std::vector<const Item*> changed_items(Component component) const;
  /// Their patterns, and their versions in this generation.
  [[nodiscard]] Versions versions_of(Component component) const;
  /// The generation that names its image: one that changes nothing in it has the image of the next.
  [[nodiscard]] Generation generation_of(Component component) const;
  [[nodiscard]] std::uint64_t bytes_for(std::uint64_t full_size) const;

  /// These fill in `versions_of`, and return the entry for more to be set.
  LabComponent& add(Component component, std::optional<File> file = {});
  /// With an image that `versions_in_image` reads. `versions` replaces `versions_of` if it is not empty.
  LabComponent& add_opaque(Component component, std::string file_name, std::uint64_t full_size, Versions versions = {});

  Model model{};
  Generation generation{};
  ImageSize size{};
  const DeviceSpec& device;
  std::vector<Item> items;
  std::vector<Entry> entries;
};

/// What an opaque image holds, as patterns of inventory ids: by the header that a lab's has, or else by its name among
/// the site's known images. Empty for any other file. `head` may be empty.
Versions versions_in_image(const SiteSpec& site, std::string_view file_name, std::string_view head);

}  // namespace podwave::emulator
