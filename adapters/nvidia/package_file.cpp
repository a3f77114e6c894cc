#include "adapters/nvidia/package_file.hpp"

#include <array>
#include <fstream>

#include <fmt/core.h>

#include "adapters/access/failed.hpp"
#include "adapters/access/parsing.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::nvidia {
namespace {

/// Where every revision of DSP0267 has the length of the package's version string, which NVIDIA uses as its name.
constexpr std::size_t name_length_at = 35;
constexpr std::size_t longest_name = 255;

/// Whatever lies there, if the file is no package.
std::string name_in_header(const std::filesystem::path& file) {
  std::array<char, name_length_at + 1 + longest_name> head{};
  std::ifstream{file, std::ios::binary}.read(head.data(), head.size());
  return {&head[name_length_at + 1], static_cast<unsigned char>(head[name_length_at])};
}

}  // namespace

void require_no_recovery_package(const std::filesystem::path& file) {
  for (const std::string& name : {file.filename().string(), name_in_header(file)}) {
    if (!contains(lower_case(name), "_recovery")) continue;
    reject(fmt::format("{} is a recovery package ({}): name the regular one in the release", file.string(),
                       printable(name)));
  }
}

}  // namespace podwave::adapters::nvidia
