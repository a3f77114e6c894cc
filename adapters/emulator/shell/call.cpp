#include "adapters/emulator/shell/call.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "plans/base/text.hpp"

namespace podwave::emulator::shell {
namespace {

bool is_option(const std::string& argument) {
  return argument.size() > 1 && argument[0] == '-';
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
  if (arguments.empty()) return {};
  std::string first = std::move(arguments.front());
  arguments.erase(arguments.begin());
  return first;
}

std::optional<std::string> Call::take_option() {
  if (arguments.empty() || !is_option(arguments.front())) return {};
  std::string option = take();
  if (option == "--") return {};
  return option;
}

bool Call::take_flag(std::string_view spellings) {
  std::size_t taken = 0;
  for (const std::string_view spelling : split(spellings, ' ')) taken += std::erase(arguments, spelling);
  return taken > 0;
}

std::optional<std::string> Call::take_value(std::string_view spellings) {
  for (const std::string_view spelling : split(spellings, ' ')) {
    const bool is_long = spelling.starts_with("--");
    for (auto argument = arguments.begin(); argument != arguments.end(); ++argument) {
      if (!argument->starts_with(spelling)) continue;
      std::string value = argument->substr(spelling.size());
      if (value.empty() && argument + 1 != arguments.end()) {
        value = *(argument + 1);
        arguments.erase(argument, argument + 2);
        return value;
      }
      if (value.empty() || (is_long && value[0] != '=')) continue;
      arguments.erase(argument);
      return value.substr(is_long ? 1 : 0);
    }
  }
  return {};
}

std::optional<std::string> Call::stray_option() const {
  const auto found = std::ranges::find_if(arguments, is_option);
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
