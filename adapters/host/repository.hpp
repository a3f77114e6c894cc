#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// A package source that has a folder for each release, as in ".../amdgpu/31.20/ubuntu".
namespace podwave::adapters::host {

struct Repository {
  std::string name;
  /// The host's own file that names it, with the site's mirror and key.
  std::string file;
  std::string release;

  [[nodiscard]] std::string command_to_move(std::string_view wanted) const;
};

/// The files in which apt and dnf may have it.
std::vector<std::string> repository_files(std::string_view name);
/// From their lines, each after its file's name and a colon. Nothing if no address has a release's folder.
std::optional<Repository> find_repository(std::string_view name, std::string_view lines);

/// 31200000 is 31.20, 30200100 is 30.20.1, and from before the driver had its own numbers, 60303 is 6.3.3.
std::optional<std::string> release_in_digits(std::string_view digits);
/// AMD's Debian packages end their upstream version in the release: "1:6.19.0.31200000-2307534.24.04" is of 31.20.
std::optional<std::string> release_of_package(std::string_view version);

}  // namespace podwave::adapters::host
