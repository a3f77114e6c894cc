#pragma once

#include <string>
#include <vector>

#include "plans/base/enum_names.hpp"

namespace podwave {

struct Problem {
  enum class Severity { warning, error };

  std::string file;
  /// Counted from 1.
  int line = 1;
  int column = 1;
  Severity severity = Severity::error;
  /// With the likely fix.
  std::string message;
};
constexpr auto enum_names(Problem::Severity /*tag*/) {
  return words("warning", "error");
}

using Problems = std::vector<Problem>;

/// "fleet.yaml:3:5: error: ...".
std::string to_string(const Problem& problem);
bool has_errors(const Problems& problems);
/// Throws one InputError that lists every error, a line each.
void throw_if_errors(const Problems& problems);

}  // namespace podwave
