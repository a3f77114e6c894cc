#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "plans/loader/value.hpp"

namespace podwave::loader {

/// A YAML file of one of podwave's kinds, with its `format` checked.
class Document {
 public:
  Document(const std::filesystem::path& file, Problems& problems);
  Document(std::string_view bytes, const std::string& file_name, Problems& problems);

  /// Refuses the whole file if it is plainly of another kind.
  void expect(FileKind wanted);

  /// Missing if nothing in the file can be trusted; the cause has been reported.
  Value root() { return tree_ ? Value{*tree_, source_, "the file"} : Value{}; }
  /// Null in the same case.
  Node* tree() { return tree_ ? &*tree_ : nullptr; }
  Source& source() { return source_; }
  /// As UTF-8.
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  void parse(std::string_view bytes);
  bool has_known_format();

  Source source_;
  std::string text_;
  std::optional<Node> tree_;
};

}  // namespace podwave::loader
