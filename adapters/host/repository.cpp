#include "adapters/host/repository.hpp"

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/host/quoting.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::host {

std::string Repository::command_to_move(std::string_view wanted) const {
  return fmt::format("sed -i {} {}", quote(fmt::format("s,/{0}/{1}/,/{0}/{2}/,g", name, release, wanted)), quote(file));
}

std::vector<std::string> repository_files(std::string_view name) {
  return {fmt::format("/etc/apt/sources.list.d/{}.list", name), fmt::format("/etc/apt/sources.list.d/{}.sources", name),
          fmt::format("/etc/yum.repos.d/{}.repo", name)};
}

std::optional<Repository> find_repository(std::string_view name, std::string_view lines) {
  for (const std::string_view line : split(lines, '\n')) {
    const std::size_t colon = line.find(':');
    if (colon == std::string_view::npos || trim(line.substr(colon + 1)).starts_with('#')) continue;
    const std::vector<std::string_view> folders = split(line.substr(colon + 1), '/');
    for (std::size_t at = 1; at + 2 < folders.size(); ++at) {
      const std::string_view next = folders[at + 1];
      const bool is_number = !next.empty() && next.find_first_not_of("0123456789.") == std::string_view::npos;
      if (folders[at] != name || (!is_number && next != "latest")) continue;
      return Repository{std::string{name}, std::string{line.substr(0, colon)}, std::string{next}};
    }
  }
  return std::nullopt;
}

std::optional<std::string> release_in_digits(std::string_view digits) {
  std::optional<long> number = parse_integer(digits);
  // Releases up to 6.4 have five digits. Later ones have six, and two more for the build.
  if (!number || (digits.size() != 5 && digits.size() != 8)) return std::nullopt;
  if (digits.size() == 8) *number /= 100;
  const std::string release = fmt::format("{}.{}", *number / 10000, *number / 100 % 100);
  return *number % 100 == 0 ? release : fmt::format("{}.{}", release, *number % 100);
}

std::optional<std::string> release_of_package(std::string_view version) {
  const std::vector<std::string_view> parts = split(version.substr(0, version.find('-')), '.');
  return parts.size() == 4 ? release_in_digits(parts.back()) : std::nullopt;
}

}  // namespace podwave::adapters::host
