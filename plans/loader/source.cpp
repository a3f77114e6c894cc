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

void append_utf8(std::string& text, unsigned code) {
  const int trailing = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  const unsigned lead = trailing == 0 ? 0 : 0xff80U >> trailing;
  text += static_cast<char>(lead | code >> (6 * trailing));
  for (int left = trailing - 1; left >= 0; --left) text += static_cast<char>(0x80 | (code >> (6 * left) & 0x3f));
}

/// What is not UTF-16 comes out as what is not UTF-8, for the one check that follows.
std::string from_utf16(std::string_view bytes) {
  const std::size_t high = bytes.front() == '\xfe' ? 0 : 1;
  const auto unit = [&](std::size_t at) -> unsigned {
    if (at + 1 >= bytes.size()) return 0;
    return static_cast<unsigned char>(bytes[at + high]) * 256U + static_cast<unsigned char>(bytes[at + 1 - high]);
  };
  std::string text;
  for (std::size_t at = 2; at < bytes.size(); at += 2) {
    unsigned code = unit(at);
    if ((code & 0xfc00) == 0xd800 && (unit(at + 2) & 0xfc00) == 0xdc00) {
      at += 2;
      code = 0x10000 + ((code & 0x3ff) << 10) + (unit(at) & 0x3ff);
    }
    append_utf8(text, code);
  }
  return text;
}

std::string with_plain_newlines(std::string_view text) {
  std::string plain;
  plain.reserve(text.size());
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '\r') {
      plain += text[at];
    } else if (!text.substr(at).starts_with("\r\n")) {
      plain += '\n';
    }
  }
  return plain;
}

std::optional<std::size_t> first_byte_that_is_not_text(std::string_view text) {
  const std::string safe = printable(text, text.size());
  const auto same = [](char byte, char shown) { return byte == shown || shown == ' '; };
  const auto odd = std::ranges::mismatch(text, safe, same).in1;
  if (odd == text.end()) return std::nullopt;
  return odd - text.begin();
}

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

std::optional<std::string> Source::decode(std::string_view bytes) {
  if (bytes.starts_with("\xef\xbb\xbf")) bytes.remove_prefix(3);
  const bool utf16 = bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
  std::string text = utf16 ? with_plain_newlines(from_utf16(bytes)) : with_plain_newlines(bytes);
  if (const auto odd = first_byte_that_is_not_text(text)) {
    error(position_at(text, *odd),
          fmt::format("the byte 0x{:02x} is not text; save the file as UTF-8", static_cast<unsigned char>(text[*odd])));
    return std::nullopt;
  }
  return text;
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
