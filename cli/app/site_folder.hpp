#pragma once

namespace podwave::cli {

/// Throws InputError unless the current folder has a fleet file.
void require_site_folder();

}  // namespace podwave::cli
