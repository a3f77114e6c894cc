#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "adapters/emulator/endpoints.hpp"
#include "adapters/emulator/servers/intake.hpp"

namespace podwave::emulator {

/// Reads multipart/form-data in pieces of any size, and keeps only the head, the size and the digest of each part.
class FormParser {
 public:
  explicit FormParser(std::string_view boundary);

  void feed(std::string_view bytes);
  /// Nothing if the form is malformed or unfinished.
  std::optional<std::vector<WebPart>> finish();

 private:
  enum class Stage { content, part_head, ended, malformed };

  /// Each returns whether it has moved on to another stage.
  bool read_content();
  bool read_part_head();

  std::string delimiter_;
  /// The line break makes the first delimiter look like the others.
  std::string unread_ = "\r\n";
  Stage stage_ = Stage::content;
  std::vector<WebPart> parts_;
  UploadBuilder content_;
};

}  // namespace podwave::emulator
