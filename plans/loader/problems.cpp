#include "plans/loader/problems.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "plans/base/error.hpp"
#include "plans/base/text.hpp"

namespace podwave {
namespace {

bool is_error(const Problem& problem) {
  return problem.severity == Problem::Severity::error;
}

}  // namespace

std::string to_string(const Problem& problem) {
  return fmt::format("{}:{}:{}: {}: {}", problem.file, problem.line, problem.column, name_of(problem.severity),
                     problem.message);
}

bool has_errors(const Problems& problems) {
  return std::ranges::any_of(problems, is_error);
}

void throw_if_errors(const Problems& problems) {
  std::vector<std::string> lines;
  for (const Problem& problem : problems) {
    if (is_error(problem)) lines.push_back(to_string(problem));
  }
  if (!lines.empty()) throw InputError{join(lines, "\n")};
}

}  // namespace podwave
