#include "plans/package/bytes.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>

#include <fmt/core.h>
#include <sys/stat.h>

#include "plans/base/holes.hpp"
#include "plans/base/text.hpp"

namespace podwave::pldm {
namespace {

enum class StringType : std::uint8_t { unknown, ascii, utf8, utf16, utf16_little, utf16_big };

void append_utf8(std::string& text, std::uint32_t code) {
  constexpr std::array<unsigned, 4> leads{0x00, 0xC0, 0xE0, 0xF0};
  const auto more = static_cast<unsigned>(
      std::ranges::count_if(std::array{0x80U, 0x800U, 0x10000U}, [code](unsigned least) { return code >= least; }));
  text += static_cast<char>(leads.at(more) | code >> (6 * more));
  for (unsigned left = more; left > 0; --left) text += static_cast<char>(0x80U | (code >> (6 * (left - 1)) & 0x3FU));
}

/// Half a pair, and half a unit, come out as bytes that `printable` escapes.
std::string from_utf16(std::string_view bytes, bool is_big_endian) {
  const auto unit = [&](std::size_t at) {
    const std::uint32_t first = static_cast<unsigned char>(bytes[at]);
    const std::uint32_t second = static_cast<unsigned char>(bytes[at + 1]);
    return is_big_endian ? first << 8 | second : second << 8 | first;
  };
  std::string text;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    std::uint32_t code = unit(at);
    if (code >> 10 == 0x36 && at + 3 < bytes.size() && unit(at + 2) >> 10 == 0x37) {
      at += 2;
      code = 0x10000 + ((code & 0x3FF) << 10 | (unit(at) & 0x3FF));
    }
    if (code != 0xFEFF) append_utf8(text, code);
  }
  if (bytes.size() % 2 != 0) text += '\xFF';
  return text;
}

constexpr auto openings = words("is not a PLDM package", "is truncated", "was altered or damaged", "is malformed");

}  // namespace

Refusal::Refusal(Flaw::Kind kind, const std::string& detail)
    : std::runtime_error(fmt::format("{}: {}", openings.at(static_cast<std::size_t>(kind)), detail)), kind_(kind) {}

void Cursor::refuse(std::string_view complaint) const {
  throw Refusal{Flaw::Kind::malformed, fmt::format("{} {}", what_, complaint)};
}

std::string_view Cursor::take(std::size_t size) {
  if (size > rest_.size()) refuse("is too short for its fields");
  const std::string_view taken = rest_.substr(0, size);
  rest_.remove_prefix(size);
  return taken;
}

std::uint32_t Cursor::number(std::size_t size, bool is_big_endian) {
  const std::string_view bytes = take(size);
  std::uint32_t value = 0;
  for (std::size_t at = 0; at < size; ++at)
    value = value << 8 | static_cast<unsigned char>(bytes[is_big_endian ? at : size - 1 - at]);
  return value;
}

std::string Cursor::text(std::uint8_t type, std::size_t size) {
  const auto kind = static_cast<StringType>(type);
  if (kind > StringType::utf16_big) refuse(fmt::format("has a string of the unknown type {}", type));
  std::string text{take(size)};
  // Without a byte-order mark, plain UTF-16 is big-endian (RFC 2781).
  const bool is_little =
      kind == StringType::utf16_little || (kind == StringType::utf16 && text.starts_with("\xFF\xFE"));
  if (kind >= StringType::utf16) text = from_utf16(text, !is_little);
  text.erase(text.find_last_not_of('\0') + 1);
  return printable(text);
}

std::string Cursor::text() {
  const auto type = little<std::uint8_t>();
  return text(type, little<std::uint8_t>());
}

Stretch Stretch::of(const podwave::Descriptor& open_file, const std::filesystem::path& name) {
  struct stat facts {};
  if (!open_file.is_open() || fstat(open_file.get(), &facts) != 0)
    throw InputError{fmt::format("cannot read {}: {}", name.string(), std::strerror(errno))};
  if (!S_ISREG(facts.st_mode)) throw InputError{fmt::format("cannot read {}: it is not a file", name.string())};
  return {open_file.get(), name.native(), 0, static_cast<std::uint64_t>(facts.st_size)};
}

Stretch Stretch::part(std::uint64_t from, std::uint64_t most) const {
  from = std::min(from, size);
  return {file, name, start + from, std::min(most, size - from)};
}

void Stretch::stream(const std::function<void(std::string_view)>& take) const {
  std::string buffer(std::min<std::uint64_t>(size, 1U << 16), '\0');
  for (std::uint64_t done = 0; done < size;) {
    const std::size_t wanted = std::min<std::uint64_t>(buffer.size(), size - done);
    const ssize_t got = read_at(file, {buffer.data(), wanted}, start + done);
    if (got <= 0)
      throw InputError{fmt::format("cannot read {}: {}", name, got < 0 ? std::strerror(errno) : "it is shrinking")};
    take({buffer.data(), static_cast<std::size_t>(got)});
    done += static_cast<std::uint64_t>(got);
  }
}

std::string Stretch::bytes() const {
  std::string all;
  stream([&](std::string_view piece) { all += piece; });
  return all;
}

}  // namespace podwave::pldm
