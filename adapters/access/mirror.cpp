#include "adapters/access/mirror.hpp"

#include <fmt/core.h>

#include "adapters/access/attempt.hpp"
#include "adapters/access/parsing.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters {

bool is_mirror(std::string_view source) {
  if (!source.empty() && source != "controller" && source != mirror_source)
    refuse(fmt::format("the profile's `image_from` must be controller or mirror, not \"{}\"", printable(source, 100)));
  return source == mirror_source;
}

std::string url_on_mirror(const std::string& folder, const std::filesystem::path& file) {
  std::string url = folder.ends_with('/') ? folder : folder + '/';
  for (const char& letter : file.filename().string()) {
    const std::string_view one{&letter, 1};
    url += is_made_of(one, "-._~") ? std::string{one} : fmt::format("%{:02X}", static_cast<unsigned char>(letter));
  }
  return url;
}

std::optional<std::string> url_to_fetch(const Attempt& attempt) {
  const std::string& mirror = attempt.peers().fleet()[attempt.action().pod].mirror;
  if (!is_mirror(attempt.setting(source_setting)) || mirror.empty() || attempt.action().id.attempt > 1)
    return std::nullopt;
  return url_on_mirror(mirror, attempt.image().file);
}

}  // namespace podwave::adapters
