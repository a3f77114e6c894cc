#pragma once

#include "cli/commands/justification.hpp"
#include "cli/exit_code.hpp"
#include "cli/render/console.hpp"
#include "plans/base/time.hpp"

namespace podwave::cli {

/// A site does not know of plan files until they are applied, so what a plan has lately cached is kept.
inline constexpr Duration default_image_grace = std::chrono::days{7};

struct ListImagesOptions {};
ExitCode run_list_images(const ListImagesOptions& options, const Console& console);

struct FetchImagesOptions {
  std::string release;
};
ExitCode run_fetch_images(const FetchImagesOptions& options, const Console& console);

struct VerifyImagesOptions {};
ExitCode run_verify_images(const VerifyImagesOptions& options, const Console& console);

struct PruneImagesOptions {
  /// In real time.
  Duration unused_for = default_image_grace;
  bool yes = false;
  Justification why;
};
ExitCode run_prune_images(const PruneImagesOptions& options, const Console& console);

}  // namespace podwave::cli
