#include "cli/render/console.hpp"

#include <array>
#include <cstdio>
#include <cstdlib>
#include <limits>

#include <boost/json/object.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <fmt/core.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "cli/render/layout.hpp"
#include "plans/base/error.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {
namespace {

bool is_set(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && *value != '\0';
}

bool is_terminal(std::FILE* stream) {
  const char* kind = std::getenv("TERM");
  return isatty(fileno(stream)) == 1 && (kind == nullptr || std::string_view{kind} != "dumb");
}

/// All zero unless it is a terminal that tells its size.
winsize size_of(std::FILE* stream) {
  winsize size{};
  if (is_terminal(stream)) ioctl(fileno(stream), TIOCGWINSZ, &size);
  return size;
}

std::string render(const Lines& lines, std::FILE* stream) {
  constexpr std::size_t narrowest = 40;
  constexpr std::size_t endless = std::numeric_limits<std::size_t>::max();
  const std::size_t columns = size_of(stream).ws_col;
  constexpr std::array<std::string_view, 5> colours{"", "\x1b[1m", "\x1b[32m", "\x1b[33m", "\x1b[31m"};
  const bool is_coloured = !is_set("NO_COLOR") && (is_set("FORCE_COLOR") || is_terminal(stream));
  std::string text;
  for (const Line& line : lines) {
    const std::string_view colour = is_coloured ? colours.at(static_cast<std::size_t>(line.tone)) : "";
    const std::size_t width = line.is_verbatim || columns < narrowest ? endless : columns;
    for (const std::string& part : wrapped(printable(line.text, 100'000), width))
      text.append(colour).append(part).append(colour.empty() ? "\n" : "\x1b[0m\n");
  }
  return text;
}

/// A rollout must not die of a closed terminal, so only a result that cannot be written is an error.
void tell(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stderr);
}

void give(std::string_view text) {
  const bool is_written = std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0;
  if (!is_written && errno != EPIPE) {
    throw std::system_error{errno, std::generic_category(), "cannot write the result"};
  }
}

/// JSON escapes the controls below the space, and leaves DEL and U+0080 to U+009F, some of which a terminal obeys.
std::string without_controls(std::string_view json) {
  std::string safe;
  safe.reserve(json.size());
  for (const char letter : json) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool is_c1 = byte >= 0x80 && byte < 0xa0 && safe.ends_with('\xc2');
    if (is_c1) safe.pop_back();
    is_c1 || byte == 0x7f ? safe += fmt::format("\\u{:04x}", byte) : safe += letter;
  }
  return safe;
}

/// A terminal hands over one line for each read, so nothing is taken ahead of its question.
bool reads_yes() {
  std::array<char, 4096> line{};
  const ssize_t size = read(STDIN_FILENO, line.data(), line.size());
  return size > 0 && trim({line.data(), static_cast<std::size_t>(size)}) == "yes";
}

}  // namespace

void append(Lines& lines, const Lines& more) {
  lines.insert(lines.end(), more.begin(), more.end());
}

void Console::result(const Lines& lines) const {
  give(render(lines, stdout));
}

void Console::result(const boost::json::object& object) const {
  boost::json::object versioned{{"format", json_format}};
  versioned.insert(object.begin(), object.end());
  give(without_controls(boost::json::serialize(versioned)) + "\n");
}

void Console::result_text(std::string_view text) const {
  give(text);
}

void Console::say(const Lines& lines) const {
  tell(render(lines, stderr));
}

void Console::say(std::string text, Tone tone) const {
  say(Lines{{std::move(text), tone}});
}

void Console::error(std::string_view message) const {
  Lines lines;
  for (const std::string_view line : split(trim(message), '\n')) {
    lines.push_back({(lines.empty() ? "podwave: " : "") + std::string{line}, Tone::bad});
  }
  say(lines);
  if (!json_) return;
  const boost::json::object object{{"format", json_format}, {"error", printable(message, 100'000)}};
  std::puts(boost::json::serialize(object).c_str());
}

void Console::confirm(std::string_view question) const {
  if (isatty(STDIN_FILENO) != 1) throw InputError{"there is no terminal to confirm at; add --yes to go ahead"};
  ask(question);
  if (!reads_yes()) throw InputError{"not confirmed; nothing was changed"};
}

void Console::ask(std::string_view question) const {
  tell(printable(question) + " Only 'yes' is accepted: ");
}

std::optional<bool> Console::typed_answer() const {
  pollfd input{STDIN_FILENO, POLLIN, 0};
  if (poll(&input, 1, 0) != 1 || input.revents != POLLIN) return std::nullopt;
  return reads_yes();
}

LiveArea::LiveArea(bool is_wanted) : is_visible_(is_wanted && is_terminal(stderr)) {}

LiveArea::~LiveArea() {
  draw({}, {});
}

void LiveArea::draw(const Lines& lasting, const Lines& area) {
  if (!is_visible_) return tell(render(lasting, stderr));
  const winsize size = size_of(stderr);
  Lines shown = area;
  for (Line& line : shown) line.is_verbatim = true;
  if (size.ws_row > 1 && shown.size() >= size.ws_row) shown.resize(size.ws_row - 1U);

  // Up to the area's start and erase it; wrapping is off within the area, so that its height is known.
  std::string text = height_ > 0 ? "\r\x1b[" + std::to_string(height_) + "A\x1b[J" : "";
  text += render(lasting, stderr);
  if (!shown.empty()) text += "\x1b[?7l" + render(shown, stderr) + "\x1b[?7h";
  height_ = shown.size();
  tell(text);
}

}  // namespace podwave::cli
