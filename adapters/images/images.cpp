#include "adapters/images/images.hpp"

#include <map>
#include <set>

#include <fmt/core.h>

#include "plans/base/digest.hpp"
#include "plans/base/error.hpp"
#include "plans/base/text.hpp"

namespace podwave {

std::vector<std::string> check_images(std::span<const Target> targets) {
  std::map<std::filesystem::path, std::set<std::string>> expected;
  for (const Target& target : targets) {
    if (target.image) expected[target.image->file.lexically_normal()].insert(lower_case(target.image->sha256));
  }
  std::vector<std::string> problems;
  for (const auto& [file, digests] : expected) {
    try {
      const std::string found = sha256_of_file(file);
      for (const std::string& digest : digests) {
        if (digest == found) continue;
        problems.push_back(
            fmt::format("{} is not the release's image: expected sha256 {}, found {}", file.string(), digest, found));
      }
    } catch (const InputError& error) {
      problems.push_back(fmt::format("{} (expected an image with sha256 {})", error.what(), *digests.begin()));
    }
  }
  return problems;
}

}  // namespace podwave
