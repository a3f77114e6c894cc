#include "plans/loader/release_image.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "plans/base/numbers.hpp"
#include "plans/base/text.hpp"
#include "plans/loader/addresses.hpp"

namespace podwave::loader {
namespace {

constexpr std::size_t longest_file_name = 200;

std::string read_digest(const Value& value) {
  const auto text = value.text();
  if (!text) return "";
  std::string digest = lower_case(*text);
  if (digest.size() != 64 || digest.find_first_not_of("0123456789abcdef") != std::string_view::npos) {
    value.error("`sha256` takes 64 hex digits, as `sha256sum IMAGE` prints them");
  }
  return digest;
}

void check_file_name(const std::string& name, const Value& image) {
  if (name.size() <= longest_file_name && is_word(name, "._+-")) return;
  image.error(fmt::format(
      "the file name `{}` is sent to devices; rename it to use up to {} letters, digits, `.`, `_`, `+` and `-`, "
      "beginning with a letter or digit",
      name, longest_file_name));
}

/// A `%` that begins no escape stays.
std::string percent_decoded(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    const bool may_be_escape = text.front() == '%' && text.size() >= 3;
    const auto byte = may_be_escape ? integer_from<unsigned char>(text.substr(1, 2), 16) : std::nullopt;
    plain += byte ? static_cast<char>(*byte) : text.front();
    text.remove_prefix(byte ? 3 : 1);
  }
  return plain;
}

/// The name of a parameter that looks as if it grants access, as a signed URL's do.
std::optional<std::string> secret_parameter(std::string_view query) {
  constexpr auto telling =
      words("sig", "jwt", "auth", "*signature", "*token*", "*credential*", "*password*", "*secret*", "*api*key");
  for (const std::string_view parameter : split(query, '&')) {
    std::string name = percent_decoded(parameter.substr(0, parameter.find('=')));
    const auto fits = [&](std::string_view pattern) { return matches_pattern(pattern, lower_case(name)); };
    if (std::ranges::any_of(telling, fits)) return name;
  }
  return std::nullopt;
}

Image at_url(const Value& value) {
  if (!trim(value.written()).starts_with("https://")) {
    value.error("an image's URL begins with https://; fetch anything else yourself, and give its path");
    return {};
  }
  const auto url = read_url(value, words("https"));
  if (!url) return {};
  const std::size_t mark = url->path.find('?');
  const std::string path = url->path.substr(0, mark);
  const auto secret = mark == std::string_view::npos ? std::nullopt : secret_parameter(url->path.substr(mark + 1));
  if (url->has_login()) {
    value.error("a login is not written in an image's URL, which plans and the history keep; remove it");
  } else if (secret) {
    value.error(
        fmt::format("`{}` in the URL looks like a secret, which plans and the history would keep; fetch the image "
                    "yourself, and give its path",
                    printable(*secret, 60)));
  } else if (url->path.find('#') != std::string_view::npos) {
    value.error("what follows `#` in a URL never reaches the server; remove it");
  } else if (path.empty() || path.ends_with('/')) {
    value.error("the URL's path must end with the image's file name, which is sent to devices");
  } else {
    const std::string name = percent_decoded(path.substr(path.rfind('/') + 1));
    check_file_name(name, value);
    return {.file = name, .origin = url->whole};
  }
  return {};
}

Image at_path(const Value& value, NamedFiles named) {
  const auto file = value.file(named);
  if (!file) return {};
  check_file_name(file->filename().string(), value);
  return {.file = *file, .origin = file->string()};
}

}  // namespace

std::optional<Image> read_image(const Fields& fields, NamedFiles named) {
  const Value value = fields["image"];
  if (!value) {
    fields.lacks("`image` is missing here; add the file to install, and its `sha256`");
    return std::nullopt;
  }
  Image image = value.written().find("://") == std::string_view::npos ? at_path(value, named) : at_url(value);
  image.sha256 = read_digest(fields.required("sha256"));
  return image;
}

}  // namespace podwave::loader
