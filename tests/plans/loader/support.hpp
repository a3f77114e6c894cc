#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "plans/base/files.hpp"
#include "plans/loader/load.hpp"

namespace podwave::test {

/// A problem a line.
std::string listed(const Problems& problems);

/// Checks that there is just one problem, and that "file:line:column: severity: message" holds all the pieces.
void check_only_problem(const Problems& problems, const std::vector<std::string>& pieces);

/// `text` with its first `from` replaced. Fails the test if there is none.
std::string replaced(std::string_view text, std::string_view from, std::string_view to);

/// An edit that spoils a good file, and what should be said of it.
struct Mistake {
  std::string from;
  std::string to;
  std::vector<std::string> said;
};

/// A site's folder, with two small platforms: `rack` (2 compute trays, 1 switch tray) and `server`.
struct SiteFolder {
  SiteFolder();
  Fleet fleet(std::string_view text, NamedFiles named = NamedFiles::unchecked);
  Release release(std::string_view text, NamedFiles named = NamedFiles::unchecked);

  ScratchFolder folder;
  Profiles profiles;
  Problems problems;
};

}  // namespace podwave::test
