#include "plans/loader/source.hpp"

#include <algorithm>
#include <cstdlib>

#include <fmt/core.h>

#include "plans/base/error.hpp"
#include "plans/base/files.hpp"
#include "plans/base/text.hpp"

namespace podwave::loader {
namespace {

constexpr std::size_t most_listed = 200;

}  // namespace

Position position_at(std::string_view text, std::size_t offset) {
  const std::string_view before = text.substr(0, offset);
  const auto newline = before.rfind('\n');
  const std::size_t line_start = newline == std::string_view::npos ? 0 : newline + 1;
  return {static_cast<int>(std::ranges::count(before, '\n')) + 1, static_cast<int>(before.size() - line_start) + 1};
}

Source::Source(std::filesystem::path file, Problems& problems) : file_(std::move(file)), problems_(problems) {
  // With links resolved, `..` in a written path can be folded away and still mean what the system takes it to mean.
  std::error_code error;
  const auto folder = std::filesystem::absolute(file_, error).parent_path();
  folder_ = std::filesystem::weakly_canonical(folder, error);
  if (error) folder_ = folder;
}

void Source::error(Position at, std::string_view message) {
  ++errors_;
  add({file_.string(), at.line, at.column, Problem::Severity::error, printable(message)});
}

void Source::warning(Position at, std::string_view message) {
  add({file_.string(), at.line, at.column, Problem::Severity::warning, printable(message)});
}

void Source::add(Problem problem) {
  const auto in_file = [&](const Problem& other) { return other.file == problem.file; };
  const auto first = std::ranges::find_if(problems_, in_file);
  const auto last = std::find_if_not(first, problems_.end(), in_file);
  const auto position = [](const Problem& each) { return Position{each.line, each.column}; };

  const auto alike = std::ranges::equal_range(first, last, position(problem), {}, position);
  if (std::ranges::find(alike, problem.message, &Problem::message) != alike.end()) return;
  const auto listed = static_cast<std::size_t>(std::ranges::count(first, last, problem.severity, &Problem::severity));
  if (listed > most_listed) return;
  if (listed == most_listed) {
    problem.message = fmt::format("this file has more {}s than the {} listed", name_of(problem.severity), most_listed);
  }
  problems_.insert(alike.end(), std::move(problem));
}

std::optional<std::string> Source::read() {
  try {
    return read_file(file_);
  } catch (const InputError& failure) {
    error({}, failure.what());
    return std::nullopt;
  }
}

std::optional<std::string> Source::read_text() {
  const auto bytes = read();
  return bytes ? decode(*bytes) : std::nullopt;
}

std::filesystem::path Source::resolve(const std::string& written) const {
  const char* home = std::getenv("HOME");
  if (written.starts_with("~/") && home != nullptr) return (folder_ / home / written.substr(2)).lexically_normal();
  return (folder_ / written).lexically_normal();
}

std::filesystem::path Source::name_for(const std::filesystem::path& resolved) const {
  if (file_.is_absolute()) return resolved;
  std::error_code error;
  return resolved.lexically_proximate(std::filesystem::current_path(error));
}

}  // namespace podwave::loader
