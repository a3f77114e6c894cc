#include "adapters/emulator/shell/call.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "adapters/emulator/to_number.hpp"

namespace podwave::emulator::shell {
namespace {

bool is_option(const std::string& argument) {
  return argument.size() > 1 && argument[0] == '-';
}

/// Removes the first of some words that are separated by spaces.
std::string_view take_spelling(std::string_view& spellings) {
  const auto length = static_cast<std::size_t>(std::ranges::find(spellings, ' ') - spellings.begin());
  const std::string_view first = spellings.substr(0, length);
  spellings.remove_prefix(std::min(length + 1, spellings.size()));
  return first;
}

}  // namespace

void Call::print(std::string_view text) const {
  if (descriptors.streams[1]) descriptors.streams[1]->append(text);
}

int Call::fail(int status, std::string_view line) const {
  if (descriptors.streams[2]) descriptors.streams[2]->append(fmt::format("{}\n", line));
  return status;
}

int Call::reject(int status, std::string_view argument) const {
  return fail(status, fmt::format("{}: invalid or unemulated argument '{}'", program, argument));
}

std::string Call::take() {
  return arguments.empty() ? std::string() : arguments.take(0);
}

std::optional<std::string> Call::take_option() {
  if (arguments.empty() || !is_option(arguments.front())) return {};
  std::string option = take();
  if (option == "--") return {};
  return option;
}

bool Call::take_flag(std::string_view spellings) {
  const std::size_t before = arguments.size();
  while (!spellings.empty()) {
    const std::string_view spelling = take_spelling(spellings);
    for (std::size_t at = arguments.size(); at-- > 0;) {
      if (arguments[at] == spelling) arguments.take(at);
    }
  }
  return arguments.size() < before;
}

std::optional<std::string> Call::take_value(std::string_view spellings) {
  while (!spellings.empty()) {
    const std::string_view spelling = take_spelling(spellings);
    const bool is_long = spelling.starts_with("--");
    for (std::size_t at = 0; at < arguments.size(); ++at) {
      if (!arguments[at].starts_with(spelling)) continue;
      const std::string_view joined = std::string_view(arguments[at]).substr(spelling.size());
      if (joined.empty() && at + 1 < arguments.size()) {
        arguments.take(at);
        return arguments.take(at);
      }
      if (joined.empty() || (is_long && joined[0] != '=')) continue;
      return arguments.take(at).erase(0, spelling.size() + (is_long ? 1 : 0));
    }
  }
  return {};
}

std::optional<std::string> Call::stray_option() const {
  const auto* const found = std::ranges::find_if(arguments, is_option);
  if (found == arguments.end()) return {};
  return *found;
}

std::optional<Duration> to_duration(std::string_view text) {
  double unit = 1000;
  if (text.ends_with('m')) unit *= 60;
  if (text.ends_with('h')) unit *= 3600;
  if (text.ends_with('s') || text.ends_with('m') || text.ends_with('h')) text.remove_suffix(1);
  const auto count = to_number<double>(text);
  if (!count || std::isnan(*count) || *count < 0 || *count > 1e9) return {};
  return Duration(std::llround(*count * unit));
}

}  // namespace podwave::emulator::shell
