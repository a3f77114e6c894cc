#include "adapters/host/transcript.hpp"

#include <fmt/core.h>

namespace podwave::adapters::host {

void Transcript::add(std::string_view command, const io::CommandOutput& output) {
  text_.append("$ ").append(command).append("\n");
  append(output.out);
  append(output.err);
  if (output.status != 0) text_ += fmt::format("[exit {}]\n", output.status);
}

void Transcript::append(std::string_view said) {
  constexpr std::size_t kept_at_each_end = 32'000;
  if (said.size() > 2 * kept_at_each_end) {
    text_ += said.substr(0, kept_at_each_end);
    text_ += fmt::format("\n[{} bytes left out]\n", said.size() - 2 * kept_at_each_end);
    said.remove_prefix(said.size() - kept_at_each_end);
  }
  text_ += said;
  if (!text_.ends_with('\n')) text_ += '\n';
}

}  // namespace podwave::adapters::host
