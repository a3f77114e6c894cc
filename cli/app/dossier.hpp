#pragma once

#include "cli/app/archive.hpp"
#include "cli/app/site.hpp"

namespace podwave::cli {

/// What the site's history holds about a device, as text for people outside the site.
struct Dossier {
  /// Empty if none is known.
  std::string serial;
  std::size_t events = 0;
  std::size_t verdicts = 0;
  Files files;
};

Dossier compile_dossier(Site& site, DeviceId device);

}  // namespace podwave::cli
