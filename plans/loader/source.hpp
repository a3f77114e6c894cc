#pragma once

#include <compare>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "plans/loader/problems.hpp"

namespace podwave::loader {

/// Counted from 1.
struct Position {
  int line = 1;
  int column = 1;

  auto operator<=>(const Position&) const = default;
};

Position position_at(std::string_view text, std::size_t offset);

/// One file that is being read. Keeps its problems together, in order of position and without repeats.
class Source {
 public:
  Source(std::filesystem::path file, Problems& problems);
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;

  void error(Position at, std::string_view message);
  void warning(Position at, std::string_view message);
  /// Rises with every error, also with one that is not listed.
  [[nodiscard]] std::size_t errors() const { return errors_; }

  /// The file's bytes. Reports why if it cannot be read.
  std::optional<std::string> read();
  /// UTF-8 with plain newlines and no byte-order mark. Reports bytes that are not text.
  std::optional<std::string> decode(std::string_view bytes);
  /// `read`, then `decode`.
  std::optional<std::string> read_text();

  [[nodiscard]] const std::filesystem::path& file() const { return file_; }
  /// Absolute.
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  /// The absolute form of a path that is written in this file.
  [[nodiscard]] std::filesystem::path resolve(const std::string& written) const;
  /// How problems name a file that this one names: relative to the working folder if this one's name is.
  [[nodiscard]] std::filesystem::path name_for(const std::filesystem::path& resolved) const;

 private:
  void add(Problem problem);

  std::filesystem::path file_;
  std::filesystem::path folder_;
  Problems& problems_;
  std::size_t errors_ = 0;
};

}  // namespace podwave::loader
