#include "adapters/emulator/servers/form_parser.hpp"

#include <algorithm>

#include "adapters/emulator/servers/http_text.hpp"

namespace podwave::emulator {
namespace {

constexpr std::size_t most_parts = 64;

}  // namespace

FormParser::FormParser(std::string_view boundary) : delimiter_(std::string{"\r\n--"}.append(boundary)) {}

void FormParser::feed(std::string_view bytes) {
  if (stage_ == Stage::ended || stage_ == Stage::malformed) return;
  unread_ += bytes;
  while (stage_ == Stage::content ? read_content() : stage_ == Stage::part_head && read_part_head()) {
  }
}

bool FormParser::read_content() {
  const std::size_t found = unread_.find(delimiter_);
  const bool has_ended = found != std::string::npos;
  // The last bytes may be the start of a delimiter.
  const std::size_t content = has_ended ? found : unread_.size() - std::min(unread_.size(), delimiter_.size());
  if (!parts_.empty()) {
    content_.add(std::string_view{unread_}.substr(0, content));
    if (has_ended) parts_.back().content = content_.finish();
  }
  unread_.erase(0, content + (has_ended ? delimiter_.size() : 0));
  if (has_ended) stage_ = Stage::part_head;
  return has_ended;
}

bool FormParser::read_part_head() {
  if (unread_.starts_with("--")) {
    stage_ = Stage::ended;
    return true;
  }
  const std::size_t end = unread_.find(end_of_head);
  if (end == std::string::npos && unread_.size() <= longest_head) return false;
  const auto headers = end <= longest_head ? parse_headers(std::string_view{unread_}.substr(0, end)) : std::nullopt;
  if (!headers || parts_.size() == most_parts) {
    stage_ = Stage::malformed;
    return true;
  }
  const std::string_view disposition = header_value(*headers, "content-disposition");
  parts_.push_back({.name = header_parameter(disposition, "name"),
                    .file_name = header_parameter(disposition, "filename"),
                    .content_type = std::string{header_value(*headers, "content-type")}});
  unread_.erase(0, end + end_of_head.size());
  stage_ = Stage::content;
  return true;
}

std::optional<std::vector<WebPart>> FormParser::finish() {
  if (stage_ != Stage::ended) return std::nullopt;
  return std::move(parts_);
}

}  // namespace podwave::emulator
