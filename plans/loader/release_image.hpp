#pragma once

#include "plans/loader/value.hpp"

namespace podwave::loader {

/// A target's `image`, which is a path or an HTTPS URL, with its `sha256`.
std::optional<Image> read_image(const Fields& fields, NamedFiles named);

}  // namespace podwave::loader
