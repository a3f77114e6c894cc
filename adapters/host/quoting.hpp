#pragma once

#include <span>
#include <string>
#include <string_view>

namespace podwave::adapters::host {

/// The text as one word of a POSIX shell, whatever it holds.
std::string quote(std::string_view text);
/// A command line that runs exactly these words.
std::string command_line(std::span<const std::string> words);

}  // namespace podwave::adapters::host
