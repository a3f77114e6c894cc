#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace boost::json {
class object;
}

namespace podwave::cli {

/// Every JSON object that a command prints begins with it.
constexpr int json_format = 1;

enum class Tone { plain, strong, good, warning, bad };

struct Line {
  std::string text;
  Tone tone = Tone::plain;
  /// A terminal gets it unbroken too, so that it can be copied.
  bool is_verbatim = false;
};
using Lines = std::vector<Line>;

void append(Lines& lines, const Lines& more);

/// Results go to standard output and all else to standard error. No text reaches either with a control character in it.
class Console {
 public:
  explicit Console(bool json) : json_(json) {}

  [[nodiscard]] bool wants_json() const { return json_; }
  void result(const Lines& lines) const;
  /// Puts the format's version first.
  void result(const boost::json::object& object) const;
  /// A piece of a result in a format of its own, which the caller has made safe.
  void result_text(std::string_view text) const;
  void say(const Lines& lines) const;
  void say(std::string text, Tone tone = Tone::plain) const;
  /// A message that may have several lines.
  void error(std::string_view message) const;

  /// Throws InputError unless a person types "yes" at a terminal.
  void confirm(std::string_view question) const;
  /// The two halves of that, for a caller that cannot wait. An answer is empty until a line has been typed.
  void ask(std::string_view question) const;
  [[nodiscard]] std::optional<bool> typed_answer() const;

 private:
  bool json_;
};

/// Lines on standard error that are drawn again in place on a terminal, and left out elsewhere.
class LiveArea {
 public:
  explicit LiveArea(bool is_wanted);
  ~LiveArea();
  LiveArea(const LiveArea&) = delete;
  LiveArea& operator=(const LiveArea&) = delete;

  [[nodiscard]] bool is_visible() const { return is_visible_; }
  /// `lasting` scrolls away above the area.
  void draw(const Lines& lasting, const Lines& area);

 private:
  bool is_visible_;
  std::size_t height_ = 0;
};

}  // namespace podwave::cli
