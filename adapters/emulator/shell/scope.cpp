#include "adapters/emulator/shell/scope.hpp"

#include <algorithm>

#include "adapters/emulator/to_number.hpp"
#include "plans/base/text.hpp"

namespace podwave::emulator::shell {
namespace {

using Local = std::pair<std::string, std::string>;

void append_parameter(std::string& text, const Scope& scope, std::string_view name) {
  const Arguments& arguments = *scope.arguments;
  if (name == "?") {
    text += std::to_string(scope.status);
  } else if (name == "$") {
    text += std::to_string(scope.pid);
  } else if (name == "!") {
    if (!scope.children.empty()) text += std::to_string(scope.children.back().pid);
  } else if (name == "#") {
    text += std::to_string(arguments.size() - 1);
  } else if (name == "@") {
    text += join(std::span(arguments).subspan(1), " ");
  } else if (const auto position = to_number<std::size_t>(name)) {
    if (*position < arguments.size()) text += arguments[*position];
  } else if (const auto local = std::ranges::find(scope.locals, name, &Local::first); local != scope.locals.end()) {
    text += local->second;
  } else if (const auto exported = scope.environment.find(name); exported != scope.environment.end()) {
    text += exported->second;
  }
}

bool is_pattern(Word word) {
  return std::ranges::none_of(word, [](const Piece& piece) { return piece.is_quoted || piece.is_parameter; }) &&
         std::ranges::any_of(word, [](const Piece& piece) { return piece.text.find('*') != std::string::npos; });
}

/// One that matches nothing stays as it is.
void expand_last_pattern(std::vector<std::string>& fields, const Software& software) {
  const std::string pattern = std::move(fields.back());
  fields.pop_back();
  const std::size_t before = fields.size();
  for (const std::string_view path : software.kernel_paths()) {
    const bool is_as_deep = std::ranges::count(path, '/') == std::ranges::count(pattern, '/');
    if (is_as_deep && matches_pattern(pattern, path)) fields.emplace_back(path);
  }
  if (fields.size() == before) fields.push_back(pattern);
}

}  // namespace

void Scope::set_local(std::string_view name, std::string_view value) {
  const auto found = std::ranges::find(locals, name, &Local::first);
  if (found == locals.end()) {
    locals.emplace_back(name, value);
  } else {
    found->second = value;
  }
}

std::string Scope::expand_whole(Word word) const {
  std::string text;
  for (const Piece& piece : word) {
    if (piece.is_parameter) {
      append_parameter(text, *this, piece.text);
    } else {
      text += piece.text;
    }
  }
  return text;
}

Arguments Scope::expand(std::span<const Word> words, const Software& software) const {
  std::vector<std::string> fields;
  fields.reserve(words.size());
  bool is_in_field = false;
  const auto add = [&](std::string_view text) {
    if (std::exchange(is_in_field, true)) {
      fields.back() += text;
    } else {
      fields.emplace_back(text);
    }
  };
  const auto add_split = [&](std::string_view text) {
    for (const char& letter : text) {
      if (letter == ' ' || letter == '\t' || letter == '\n') {
        is_in_field = false;
      } else {
        add(std::string_view(&letter, 1));
      }
    }
  };
  for (const Word word : words) {
    is_in_field = false;
    for (const Piece& piece : word) {
      if (!piece.is_parameter) {
        add(piece.text);
      } else if (!piece.is_quoted) {
        add_split(expand_whole({&piece, 1}));
      } else if (piece.text == "@") {
        for (std::size_t position = 1; position < arguments->size(); ++position) {
          is_in_field = is_in_field && position == 1;
          add((*arguments)[position]);
        }
      } else {
        add({});
        append_parameter(fields.back(), *this, piece.text);
      }
    }
    if (is_pattern(word)) expand_last_pattern(fields, software);
  }
  return Arguments(std::move(fields));
}

}  // namespace podwave::emulator::shell
