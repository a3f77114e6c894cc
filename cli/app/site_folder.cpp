#include "cli/app/site_folder.hpp"

#include <fmt/core.h>

#include "cli/app/site.hpp"
#include "plans/base/error.hpp"

namespace podwave::cli {

void require_site_folder() {
  if (std::filesystem::exists(fleet_file)) return;
  throw InputError{fmt::format("there is no {} in {}; name the site's folder with -C, or start one with `podwave init`",
                               fleet_file, std::filesystem::current_path().string())};
}

}  // namespace podwave::cli
