#include "adapters/nvidia/package_file.hpp"

#include <fmt/core.h>

#include "adapters/access/failed.hpp"
#include "plans/base/text.hpp"
#include "plans/package/contents.hpp"

namespace podwave::adapters::nvidia {
namespace {

/// Empty for what is no sound package: the plan has judged that, and the upload reports a file that is gone.
std::string name_in_header(const std::filesystem::path& file) {
  try {
    const auto package = pldm::read_package_header(file);
    return package ? package->version : "";
  } catch (const InputError&) {
    return "";
  }
}

}  // namespace

void require_no_recovery_package(const std::filesystem::path& file) {
  for (const std::string& name : {file.filename().string(), name_in_header(file)}) {
    if (!pldm::names_recovery(name)) continue;
    reject(fmt::format("{} is a recovery package ({}): name the regular one in the release", file.string(),
                       printable(name)));
  }
}

}  // namespace podwave::adapters::nvidia
