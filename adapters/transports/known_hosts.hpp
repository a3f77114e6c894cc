#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "plans/base/files.hpp"

namespace podwave::io {

/// Finds the lines of a known_hosts file that may be about a host. Whether they are is left to libssh.
class KnownHostsIndex {
 public:
  explicit KnownHostsIndex(std::string_view content);

  /// Those that name it with any port, and all that have a pattern, a hash or a marker.
  [[nodiscard]] std::string lines_for(std::string_view host) const;

 private:
  std::vector<std::string> lines_;
  std::unordered_map<std::string, std::vector<std::size_t>> by_host_;
  std::vector<std::size_t> for_any_host_;
};

/// What libssh is given in place of a fleet's known_hosts, which it would parse whole several times for each login.
class KnownHostsExcerpt {
 public:
  KnownHostsExcerpt(const std::filesystem::path& known_hosts, std::string_view host);

  /// Good for as long as this lasts. It is `known_hosts` itself if that is short, has just changed or cannot be read.
  [[nodiscard]] const std::filesystem::path& file() const { return file_; }

 private:
  std::filesystem::path file_;
  std::optional<Descriptor> memory_;
};

}  // namespace podwave::io
