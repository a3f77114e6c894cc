#include "adapters/redfish/mirror_url.hpp"

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"

namespace podwave::adapters::redfish {

std::string url_on_mirror(const std::string& folder, const std::filesystem::path& file) {
  std::string url = folder.ends_with('/') ? folder : folder + '/';
  for (const char& letter : file.filename().string()) {
    const std::string_view one{&letter, 1};
    url += is_made_of(one, "-._~") ? std::string{one} : fmt::format("%{:02X}", static_cast<unsigned char>(letter));
  }
  return url;
}

}  // namespace podwave::adapters::redfish
