#pragma once

#include <span>

#include "cli/web/html.hpp"

namespace podwave::cli::web {

struct Axis {
  double least = 0;
  double most = 1;
  std::vector<std::pair<double, std::string>> ticks;

  /// In seconds, with round ticks.
  static Axis of_time(Duration least, Duration most);
  /// From zero up to a round number, in whole steps.
  static Axis of_count(double most);
};

struct Point {
  double x = 0;
  double y = 0;
};

/// One chart, in SVG.
class Plot {
 public:
  Plot(Axis across, Axis up, std::string_view across_title, std::string_view up_title);

  enum class Stroke { solid, dashed };
  /// A value that holds from each point to the next. They are in order of x, and there may be any number.
  void add_steps(std::span<const Point> points, Stroke stroke, std::string_view legend = {});
  void add_bar(double from, double to, double height, std::string_view hint);
  enum class Weight { light, main };
  void mark_across(double x, std::string_view label, Weight weight = Weight::light);
  void mark_up(double y, std::string_view label);

  /// `summary` says in words what it shows.
  [[nodiscard]] Html finish(std::string_view summary) const;

 private:
  [[nodiscard]] double left_of(double x) const;
  [[nodiscard]] double top_of(double y) const;

  Axis across_;
  Axis up_;
  Html body_;
  Html labels_;
  std::size_t marks_ = 0;
  std::size_t legends_ = 0;
};

}  // namespace podwave::cli::web
