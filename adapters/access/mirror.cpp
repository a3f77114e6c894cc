#include "adapters/access/mirror.hpp"

#include "adapters/access/attempt.hpp"
#include "adapters/access/parsing.hpp"

namespace podwave::adapters {

bool is_mirror(std::string_view source) {
  if (!source.empty() && source != "controller" && source != mirror_source)
    refuse_setting(source_setting, "controller or mirror", source);
  return source == mirror_source;
}

std::string url_on_mirror(const std::string& folder, const std::filesystem::path& file) {
  return (folder.ends_with('/') ? folder : folder + '/') + percent_encoded(file.filename().string());
}

std::optional<std::string> url_to_fetch(const Attempt& attempt) {
  const std::string& mirror = attempt.peers().fleet()[attempt.action().pod].mirror;
  if (!is_mirror(attempt.setting(source_setting)) || mirror.empty() || attempt.action().id.attempt > 1)
    return std::nullopt;
  return url_on_mirror(mirror, attempt.image().file);
}

}  // namespace podwave::adapters
