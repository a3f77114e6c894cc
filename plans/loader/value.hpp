#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "plans/loader/load.hpp"
#include "plans/loader/tree.hpp"

namespace podwave::loader {

using Words = std::span<const std::string_view>;
class Fields;

/// A node, or the lack of one, read as the type that is wanted of it.
/// A wrong value is reported and gives nothing. A missing one gives nothing, silently.
class Value {
 public:
  Value() = default;
  Value(const Node& node, Source& source, std::string_view label) : node_(&node), source_(&source), label_(label) {}

  explicit operator bool() const { return node_ != nullptr; }
  [[nodiscard]] bool is(Node::Kind kind) const { return node_ != nullptr && node_->kind == kind; }
  [[nodiscard]] bool is_empty(Node::Kind kind) const { return is(kind) && node_->children.empty(); }
  /// The text as it was written, unchecked; empty for anything else.
  [[nodiscard]] std::string_view written() const { return node_ != nullptr ? node_->text : std::string_view{}; }
  /// These need a value that is there.
  [[nodiscard]] const Node& node() const { return *node_; }
  [[nodiscard]] Source& source() const { return *source_; }
  [[nodiscard]] const std::string& key() const { return node_->key; }
  void error(std::string_view message) const { source_->error(node_->at, message); }
  void warning(std::string_view message) const { source_->warning(node_->at, message); }
  void key_error(std::string_view message) const { source_->error(node_->key_at, message); }
  /// Reports `message` at the key if the value is there at all.
  void refuse(std::string_view message) const;

  /// Free text, which may have several lines.
  [[nodiscard]] std::optional<std::string> prose() const;
  /// One line.
  [[nodiscard]] std::optional<std::string> text() const;
  /// Safe in a host list, a URL and a shell.
  [[nodiscard]] std::optional<std::string> name() const;
  void check_key_is_name() const;
  [[nodiscard]] std::optional<bool> flag() const;
  [[nodiscard]] std::optional<int> whole(int least, int most) const;
  /// Finite.
  [[nodiscard]] std::optional<double> number() const;
  [[nodiscard]] std::optional<double> positive_number() const;
  /// "5x", above 1.
  [[nodiscard]] std::optional<double> factor() const;
  [[nodiscard]] std::optional<Duration> duration() const;
  [[nodiscard]] std::optional<Duration> positive_duration() const;
  [[nodiscard]] std::optional<Share> share() const;
  /// A count of at least `least`, a share, or `{share, max}`.
  [[nodiscard]] std::optional<Limit> limit(int least) const;
  /// The same, of at least one, where a share may be "of gpus".
  [[nodiscard]] std::optional<DownLimit> down_limit() const;
  [[nodiscard]] std::optional<Bandwidth> bandwidth() const;
  [[nodiscard]] std::optional<Power> power() const;
  [[nodiscard]] std::optional<Power> power_per_minute() const;
  /// Absolute.
  [[nodiscard]] std::optional<std::filesystem::path> file(NamedFiles named) const;
  /// A program and its arguments. The program is made absolute if it has a slash, and else is one on the PATH.
  [[nodiscard]] std::vector<std::string> command(NamedFiles named) const;

  /// The word's place among `allowed`.
  [[nodiscard]] std::optional<std::size_t> one_of(Words allowed) const;
  template <NamedEnum E>
  [[nodiscard]] std::optional<E> choice() const {
    const auto index = one_of(enum_names(E{}));
    return index ? std::optional{static_cast<E>(*index)} : std::nullopt;
  }

  [[nodiscard]] std::vector<Value> list() const;
  /// A list, where one item may stand alone.
  [[nodiscard]] std::vector<Value> items() const;
  /// The same, but not an empty one.
  [[nodiscard]] std::vector<Value> one_or_more() const;
  /// The values of a map whose keys are the user's own.
  [[nodiscard]] std::vector<Value> entries() const;
  /// The same, but not of an empty map.
  [[nodiscard]] std::vector<Value> some_entries() const;
  /// The values of a map whose keys must be among `allowed`.
  [[nodiscard]] Fields fields(Words allowed) const;

 private:
  [[nodiscard]] bool expect(Node::Kind kind, std::string_view wanted) const;
  [[nodiscard]] std::vector<Value> children() const;
  /// These allow `ending` after a share.
  [[nodiscard]] std::optional<Share> share_before(std::string_view ending) const;
  [[nodiscard]] std::optional<DownLimit> limit_before(int least, std::string_view ending) const;

  const Node* node_ = nullptr;
  Source* source_ = nullptr;
  /// What messages call it.
  std::string_view label_;
};

/// A map with known keys. A misspelt key is reported, and then read as the key that was meant.
class Fields {
 public:
  Value operator[](std::string_view key) const;
  /// Reports the key if it is missing.
  [[nodiscard]] Value required(std::string_view key) const;
  /// Reports that something is missing, unless a key that was refused may have been meant to supply it.
  void lacks(std::string_view message) const;
  /// Reports unless exactly one of the two is there.
  void require_either(std::string_view first, std::string_view second) const;
  void require_one_of(Words keys) const;

 private:
  friend class Value;

  Value map_;
  std::vector<std::pair<std::string_view, Value>> known_;
  bool has_unknown_ = false;
};

/// Whether `text` begins with a letter or digit, and holds only those and `punctuation`.
bool is_word(std::string_view text, std::string_view punctuation);
/// Reports at `origin` unless `name`, which came from it, is safe in a host list, a URL and a shell.
bool check_name(std::string_view name, const Value& origin);

/// The keys of a map, for suggestions.
template <class Map>
std::vector<std::string_view> keys_of(const Map& map) {
  std::vector<std::string_view> keys;
  keys.reserve(map.size());
  for (const auto& entry : map) keys.emplace_back(entry.first);
  return keys;
}

}  // namespace podwave::loader
