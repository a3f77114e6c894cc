#include "plans/loader/document.hpp"

#include <fmt/core.h>

#include "plans/spelling.hpp"

namespace podwave::loader {

Document::Document(const std::filesystem::path& file, Problems& problems) : source_(file, problems) {
  if (const auto bytes = source_.read()) parse(*bytes);
}

Document::Document(std::string_view bytes, const std::string& file_name, Problems& problems)
    : source_(file_name, problems) {
  parse(bytes);
}

void Document::parse(std::string_view bytes) {
  auto decoded = source_.decode(bytes);
  if (!decoded) return;
  text_ = std::move(*decoded);
  tree_ = parse_yaml(text_, source_);
  if (tree_ && !has_known_format()) tree_.reset();
}

bool Document::has_known_format() {
  if (tree_->kind != Node::Kind::map) {
    source_.error({}, tree_->kind == Node::Kind::empty
                          ? "the file is empty; it needs at least `format: 1`"
                          : "the file must hold `key: value` pairs, beginning with `format: 1`");
    return false;
  }
  const Node* format = tree_->find("format");
  if (format == nullptr) {
    for (const Node& child : tree_->children) {
      if (nearest(child.key, words("format"))) return true;  // It is reported as a misspelt key.
    }
    source_.error({}, "`format` is missing; add `format: 1` as the first line");
    return true;
  }
  const std::string& written = format->text;
  if (written == "1") return true;
  const bool newer =
      !written.empty() && written.front() != '0' && written.find_first_not_of("0123456789") == std::string::npos;
  source_.error(format->at, newer ? fmt::format("format {} is from a newer podwave; this one reads format 1", written)
                                  : "`format` must be 1");
  // A newer file's keys may mean anything, so they are not judged.
  return !newer;
}

}  // namespace podwave::loader
