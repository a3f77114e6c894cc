#include "cli/web/plot.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "plans/base/text.hpp"

namespace podwave::cli::web {
namespace {

constexpr double width = 600;
constexpr double height = 250;
constexpr double left = 50;
constexpr double right = width - 20;
constexpr double top = 28;
constexpr double bottom = height - 36;
constexpr double most_ticks = 6;

}  // namespace

Axis Axis::of_time(Duration least, Duration most) {
  constexpr std::array steps{1, 5, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 14400, 21600, 43200, 86400};
  Axis axis{to_seconds(least), std::max(to_seconds(most), to_seconds(least) + 1)};
  // From an hour on, a label has no seconds.
  const double wanted = std::max((axis.most - axis.least) / most_ticks, axis.most >= 3600 ? 60.0 : 0.0);
  const auto* const round = std::ranges::lower_bound(steps, wanted);
  const double step = round != steps.end() ? *round : std::ceil(wanted / steps.back()) * steps.back();
  for (auto count = std::llround(std::ceil(axis.least / step)); static_cast<double>(count) * step <= axis.most;
       ++count) {
    const double tick = static_cast<double>(count) * step;
    axis.ticks.emplace_back(tick, format_duration(scaled(std::chrono::seconds{1}, tick)));
  }
  return axis;
}

Axis Axis::of_count(double most) {
  std::size_t step = 1;
  for (std::size_t turn = 0; static_cast<double>(step) * (most_ticks - 1) < most; ++turn)
    step = turn % 3 == 1 ? step / 2 * 5 : step * 2;
  const auto steps = std::max<std::size_t>(static_cast<std::size_t>(std::ceil(most / static_cast<double>(step))), 1);
  Axis axis{0, static_cast<double>(steps * step)};
  for (std::size_t tick = 0; tick <= steps * step; tick += step) axis.ticks.emplace_back(tick, with_commas(tick));
  return axis;
}

Plot::Plot(Axis across, Axis up, std::string_view across_title, std::string_view up_title)
    : across_(std::move(across)), up_(std::move(up)) {
  for (const auto& [value, label] : up_.ticks) {
    body_.add(R"(<path class="grid" d="M{} {:.1f}H{}"/><text x="{}" y="{:.1f}" text-anchor="end">{}</text>)", left,
              top_of(value), right, left - 6, top_of(value) + 4, label);
  }
  for (const auto& [value, label] : across_.ticks) {
    body_.add(R"(<path class="grid" d="M{0:.1f} {1}v4"/><text x="{0:.1f}" y="{2}" text-anchor="middle">{3}</text>)",
              left_of(value), bottom, bottom + 16, label);
  }
  body_.add(R"(<text x="{}" y="{}" text-anchor="middle">{}</text><text x="0" y="12">{}</text>)", (left + right) / 2,
            height - 4, across_title, up_title);
}

double Plot::left_of(double x) const {
  return left + (right - left) * std::clamp((x - across_.least) / (across_.most - across_.least), 0.0, 1.0);
}

double Plot::top_of(double y) const {
  return bottom - (bottom - top) * std::clamp((y - up_.least) / (up_.most - up_.least), 0.0, 1.0);
}

void Plot::add_steps(std::span<const Point> points, Stroke stroke, std::string_view legend) {
  // Of the points in one column of pixels, the extremes and the last.
  Html path{"M{} {}", left, bottom};
  for (auto first = points.begin(); first != points.end();) {
    const double column = std::round(left_of(first->x));
    const auto end =
        std::find_if(first, points.end(), [&](const Point& one) { return std::round(left_of(one.x)) != column; });
    const auto [low, high] = std::ranges::minmax(std::span{first, end}, {}, &Point::y);
    path.add("H{}", column);
    if (end - first > 1) path.add("V{:.1f}V{:.1f}", top_of(low.y), top_of(high.y));
    path.add("V{:.1f}", top_of((end - 1)->y));
    first = end;
  }
  const std::string_view name = stroke == Stroke::solid ? "solid" : "dashed";
  if (stroke == Stroke::solid) body_.add(R"(<path class="area" d="{}V{}Z"/>)", path, bottom);
  body_.add(R"(<path class="{}" d="{}"/>)", name, path);
  if (legend.empty()) return;
  const double x = 300 + 140 * static_cast<double>(legends_++);
  body_.add(R"(<path class="{}" d="M{} 8h24"/><text x="{}" y="12">{}</text>)", name, x, x + 30, legend);
}

void Plot::add_bar(double from, double to, double value, std::string_view hint) {
  // One pod among a thousand still shows.
  const double tall = std::max(bottom - top_of(value), 2.0);
  body_.add(R"(<rect class="bar" x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}"><title>{}</title></rect>)",
            left_of(from), bottom - tall, std::max(left_of(to) - left_of(from) - 1, 1.0), tall, hint);
}

void Plot::mark_across(double x, std::string_view label, Weight weight) {
  constexpr std::size_t rows = 5;
  const bool faces_left = left_of(x) > right - 110;
  body_.add(R"(<path class="{}" d="M{:.1f} {}V{}"/>)", weight == Weight::main ? "main" : "mark", left_of(x), top - 4,
            bottom);
  labels_.add(R"(<text class="label" x="{:.1f}" y="{}" text-anchor="{}" font-weight="{}">{}</text>)",
              left_of(x) + (faces_left ? -4 : 4), top + 8 + 13 * static_cast<double>(marks_++ % rows),
              faces_left ? "end" : "start", weight == Weight::main ? "bold" : "normal", label);
}

void Plot::mark_up(double y, std::string_view label) {
  body_.add(R"(<path class="dashed" d="M{} {:.1f}H{}"/>)", left, top_of(y), right);
  labels_.add(R"(<text class="label" x="{}" y="{:.1f}" text-anchor="end">{}</text>)", right, top_of(y) - 4, label);
}

Html Plot::finish(std::string_view summary) const {
  return Html{
      R"(<svg viewBox="0 0 {} {}" role="img" aria-label="{}">{}{}</svg>)", width, height, summary, body_, labels_};
}

}  // namespace podwave::cli::web
