#pragma once

#include <string>
#include <string_view>

#include "adapters/io/shell.hpp"

namespace podwave::adapters::host {

/// What the tools of one measurement printed, each under its command line.
class Transcript {
 public:
  /// Keeps the start and the end of a very long output.
  void add(std::string_view command, const io::CommandOutput& output);
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  void append(std::string_view said);

  std::string text_;
};

}  // namespace podwave::adapters::host
