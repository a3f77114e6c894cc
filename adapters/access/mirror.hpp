#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace podwave::adapters {

class Attempt;

/// The setting that says who gives a device its image, and its value if that is the pod's mirror.
constexpr const char* source_setting = "image_from";
constexpr std::string_view mirror_source = "mirror";

/// Refuses a value of that setting which means nothing.
bool is_mirror(std::string_view source);

/// Where a device is told to fetch this image.
std::string url_on_mirror(const std::string& folder, const std::filesystem::path& file);

/// Nothing if the controller is to send the action's image. It does so on every try but the first, so that a mirror
/// which is down or wrong stops neither an update nor a rollback.
std::optional<std::string> url_to_fetch(const Attempt& attempt);

}  // namespace podwave::adapters
