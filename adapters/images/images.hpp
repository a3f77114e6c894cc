#pragma once

#include <span>
#include <string>
#include <vector>

#include "plans/release.hpp"

namespace podwave {

/// A line for each image that is missing, unreadable or not the one that its release names. Hashes each file once.
std::vector<std::string> check_images(std::span<const Target> targets);

}  // namespace podwave
