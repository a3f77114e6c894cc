#include "plans/loader/value.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "plans/base/letters.hpp"
#include "plans/base/numbers.hpp"
#include "plans/base/text.hpp"
#include "plans/spelling.hpp"

namespace podwave::loader {
namespace {

constexpr std::size_t longest_name = 128;
constexpr std::size_t longest_line = 4096;
constexpr int largest_count = 10'000'000;
constexpr auto homes_of_anchors = words("anchors", "common", "defaults", "definitions", "templates");

bool is_name(std::string_view text) {
  return text.size() <= longest_name && is_word(text, "._-");
}

std::string not_a_name(std::string_view text) {
  return fmt::format(
      "`{}` cannot be a name; use up to {} ASCII letters, digits, `.`, `_` and `-`, and begin with a letter or digit",
      printable(text, longest_name), longest_name);
}

std::optional<Share> parse_share(std::string_view text) {
  if (!text.ends_with('%')) return std::nullopt;
  const auto parts = split(trim(text.substr(0, text.size() - 1)), '.');
  const std::string_view decimals = parts.size() == 2 ? parts[1] : "0";
  const auto percent = integer_from<unsigned>(parts[0]);
  const auto fraction = integer_from<unsigned>(decimals);
  if (parts.size() > 2 || !percent || !fraction || decimals.size() > 2) return std::nullopt;
  return Share{std::size_t{*percent} * 100 + std::size_t{*fraction} * (decimals.size() == 1 ? 10 : 1)};
}

std::string_view without_ending(std::string_view text, std::string_view ending) {
  return text.substr(0, text.size() - (lower_case(text).ends_with(ending) ? ending.size() : 0));
}

}  // namespace

bool is_word(std::string_view text, std::string_view punctuation) {
  return !text.empty() && alphanumerics.has(text.front()) && std::ranges::all_of(text, [&](char letter) {
    return alphanumerics.has(letter) || punctuation.find(letter) != std::string_view::npos;
  });
}

bool check_name(std::string_view name, const Value& origin) {
  if (is_name(name)) return true;
  origin.error(not_a_name(name));
  return false;
}

void Value::refuse(std::string_view message) const {
  if (node_ != nullptr) key_error(message);
}

bool Value::expect(Node::Kind kind, std::string_view wanted) const {
  if (node_ == nullptr) return false;
  if (is(Node::Kind::empty) || (is(Node::Kind::text) && trim(node_->text).empty())) {
    error(fmt::format("`{}` has an empty value; give it {}, or remove it", label_, wanted));
    return false;
  }
  if (is(kind)) return true;
  const std::string found = is(Node::Kind::text)   ? fmt::format("`{}`", printable(node_->text, 60))
                            : is(Node::Kind::list) ? "a list"
                                                   : "a map";
  const bool bare_range = kind == Node::Kind::text && is(Node::Kind::list);
  error(fmt::format("`{}` takes {}, not {}{}", label_, wanted, found,
                    bare_range ? "; text that begins with [ needs quotes" : ""));
  return false;
}

std::optional<std::string> Value::prose() const {
  if (!expect(Node::Kind::text, "a single value")) return std::nullopt;
  return std::string{trim(node_->text)};
}

std::optional<std::string> Value::text() const {
  auto line = prose();
  if (!line || printable(*line, longest_line) == *line) return line;
  error(fmt::format("`{}` takes one line of at most {} bytes, with no control characters", label_, longest_line));
  return std::nullopt;
}

std::optional<std::string> Value::name() const {
  auto line = text();
  return line && check_name(*line, *this) ? line : std::nullopt;
}

void Value::check_key_is_name() const {
  if (!is_name(key())) key_error(not_a_name(key()));
}

std::optional<bool> Value::flag() const {
  const auto index = one_of(words("true", "false"));
  return index ? std::optional{*index == 0} : std::nullopt;
}

std::optional<int> Value::whole(int least, int most) const {
  const auto line = text();
  if (!line) return std::nullopt;
  const auto number = integer_from<unsigned>(*line);
  if (number && std::cmp_greater_equal(*number, least) && std::cmp_less_equal(*number, most)) return *number;
  error(fmt::format("`{}` takes a whole number from {} to {}, not `{}`", label_, least, most, *line));
  return std::nullopt;
}

std::optional<Duration> Value::duration() const {
  const auto line = text();
  if (!line) return std::nullopt;
  if (const auto parsed = parse_duration(*line)) return parsed;
  if (parse_duration(*line + "s")) {
    error(fmt::format("a duration needs a unit, such as {}m; the units are s, m, h and d", *line));
  } else {
    error(fmt::format("`{}` is not a duration; write one such as 90s, 30m, 1h30m or 2d", *line));
  }
  return std::nullopt;
}

std::optional<Duration> Value::positive_duration() const {
  const auto parsed = duration();
  if (parsed != Duration{}) return parsed;
  error(fmt::format("`{}` must be longer than 0s", label_));
  return std::nullopt;
}

std::optional<Share> Value::share() const {
  return share_before("");
}

std::optional<Share> Value::share_before(std::string_view ending) const {
  const auto line = text();
  if (!line) return std::nullopt;
  const auto parsed = parse_share(without_ending(*line, ending));
  if (parsed && parsed->basis_points > 0 && parsed->basis_points <= hundred_percent.basis_points) return parsed;
  error(fmt::format("`{}` takes a share from 0.01% to 100%, such as 25%, not `{}`", label_, *line));
  return std::nullopt;
}

std::optional<Limit> Value::limit(int least) const {
  const auto read = limit_before(least, "");
  return read ? std::optional{read->limit} : std::nullopt;
}

std::optional<DownLimit> Value::down_limit() const {
  return limit_before(1, " of gpus");
}

std::optional<DownLimit> Value::limit_before(int least, std::string_view ending) const {
  const auto with_share = [&](const Value& written, std::optional<std::size_t> ceiling) -> std::optional<DownLimit> {
    const auto part = written.share_before(ending);
    if (!part) return std::nullopt;
    return DownLimit{{part, ceiling}, !trim(written.written()).ends_with('%')};
  };
  if (is(Node::Kind::map)) {
    const Fields both = fields(words("share", "max"));
    return with_share(both.required("share"), both["max"].whole(least, largest_count));
  }
  const auto line = text();
  if (!line) return std::nullopt;
  if (without_ending(*line, ending).ends_with('%')) return with_share(*this, std::nullopt);
  if (integer_from<unsigned>(*line)) {
    const auto count = whole(least, largest_count);
    return count ? std::optional{DownLimit{{.count = count}}} : std::nullopt;
  }
  error(fmt::format("`{}` takes a count such as 4, a share such as 25%{}, or {{share: 25%, max: 40}}, not `{}`", label_,
                    ending.empty() ? "" : fmt::format(" or 25%{}", ending), *line));
  return std::nullopt;
}

std::optional<std::filesystem::path> Value::file(NamedFiles named) const {
  const auto line = text();
  if (!line) return std::nullopt;
  auto path = source_->resolve(*line);
  if (named == NamedFiles::unchecked) return path;
  std::error_code cause;
  const bool is_folder = std::filesystem::is_directory(path, cause);
  if (!cause && !is_folder) return path;
  error(fmt::format("cannot use {}: {}; paths are relative to this file", path.string(),
                    is_folder ? "it is a folder" : cause.message()));
  return std::nullopt;
}

std::vector<std::string> Value::command(NamedFiles named) const {
  if (is(Node::Kind::text) || is_empty(Node::Kind::list)) {
    error(fmt::format("`{}` is run without a shell, so it takes a list of words: [PROGRAM, ARGUMENT, ...]", label_));
    return {};
  }
  std::vector<std::string> command;
  for (const Value& word : list()) {
    if (command.empty() && word.written().find('/') != std::string_view::npos) {
      const bool varies = word.written().find("{device}") != std::string_view::npos;
      command.push_back(word.file(varies ? NamedFiles::unchecked : named).value_or("").string());
    } else if (word.is(Node::Kind::map)) {
      word.error("a word that begins with { needs quotes");
    } else {
      command.push_back(word.text().value_or(""));
    }
  }
  return command;
}

std::optional<std::size_t> Value::one_of(Words allowed) const {
  const auto word = text();
  if (!word) return std::nullopt;
  const auto found = std::ranges::find(allowed, *word);
  if (found != allowed.end()) return found - allowed.begin();
  const auto is_alike = [&](std::string_view other) { return equal_ignoring_case(*word, other); };
  if (std::ranges::count_if(allowed, is_alike) == 1) return std::ranges::find_if(allowed, is_alike) - allowed.begin();
  error(fmt::format("unknown {} `{}`; {}", label_, *word, suggest(*word, allowed)));
  return std::nullopt;
}

std::vector<Value> Value::children() const {
  std::vector<Value> values;
  values.reserve(node_->children.size());
  for (const Node& child : node_->children) {
    values.emplace_back(child, *source_, is(Node::Kind::map) ? std::string_view{child.key} : label_);
  }
  return values;
}

std::vector<Value> Value::list() const {
  return expect(Node::Kind::list, "a list") ? children() : std::vector<Value>{};
}

std::vector<Value> Value::items() const {
  return is(Node::Kind::text) ? std::vector{*this} : list();
}

std::vector<Value> Value::one_or_more() const {
  if (is_empty(Node::Kind::list)) error(fmt::format("`{}` needs at least one value", label_));
  return items();
}

std::vector<Value> Value::entries() const {
  return expect(Node::Kind::map, "`key: value` pairs") ? children() : std::vector<Value>{};
}

std::vector<Value> Value::some_entries() const {
  if (is_empty(Node::Kind::map)) error(fmt::format("`{}` needs at least one entry", label_));
  return entries();
}

Fields Value::fields(Words allowed) const {
  Fields fields;
  if (is(Node::Kind::map)) fields.map_ = *this;
  for (const Value& entry : entries()) {
    if (std::ranges::find(allowed, entry.key()) != allowed.end()) {
      fields.known_.emplace_back(entry.key(), entry);
      continue;
    }
    if (entry.key() == "password") {
      entry.key_error("a password is never written here, as this file gets copied and shared; use `password_file`");
    } else if (std::ranges::count(homes_of_anchors, entry.key()) > 0) {
      entry.key_error(
          fmt::format("unknown key `{0}`; one that only holds anchors goes at the top level, as `x-{0}`", entry.key()));
    } else {
      entry.key_error(fmt::format("unknown key `{}`; {}", printable(entry.key(), 100), suggest(entry.key(), allowed)));
    }
    const auto meant = nearest(entry.key(), allowed);
    if (meant && node_->find(*meant) == nullptr) {
      fields.known_.emplace_back(*meant, entry);
    } else {
      fields.has_unknown_ = true;
    }
  }
  return fields;
}

Value Fields::operator[](std::string_view key) const {
  const auto found = std::ranges::find(known_, key, [](const auto& entry) { return entry.first; });
  return found == known_.end() ? Value{} : found->second;
}

Value Fields::required(std::string_view key) const {
  const Value value = (*this)[key];
  if (map_ && !value) map_.error(fmt::format("`{}` is missing here; add it", key));
  return value;
}

void Fields::lacks(std::string_view message) const {
  if (map_ && !has_unknown_) map_.error(message);
}

void Fields::require_either(std::string_view first, std::string_view second) const {
  require_one_of(words(first, second));
}

void Fields::require_one_of(Words keys) const {
  std::string_view given;
  std::string choices;
  for (const std::string_view key : keys) {
    choices += fmt::format("{}`{}`", choices.empty() ? "" : key == keys.back() ? " or " : ", ", key);
    if (!given.empty()) {
      (*this)[key].refuse(fmt::format("`{}` and `{}` cannot go together; keep one of them", given, key));
    } else if ((*this)[key]) {
      given = key;
    }
  }
  if (given.empty()) lacks(fmt::format("{} is missing here; add one of them", choices));
}

}  // namespace podwave::loader
