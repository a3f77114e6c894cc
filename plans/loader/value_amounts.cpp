#include <charconv>
#include <cmath>

#include <fmt/core.h>

#include "plans/base/text.hpp"
#include "plans/loader/value.hpp"

// Values that are numbers with a fraction, and perhaps a unit.
namespace podwave::loader {
namespace {

/// In the first of the units, each of which is a thousand times the one before.
std::optional<double> parse_amount(std::string_view text, Words units) {
  double amount = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), amount);
  if (error != std::errc{}) return std::nullopt;
  for (const std::string_view unit : units) {
    if (unit == trim({end, text.end()}) && std::isfinite(amount)) return amount;
    amount *= 1000;
  }
  return std::nullopt;
}

}  // namespace

std::optional<double> Value::number() const {
  const auto line = text();
  if (!line) return std::nullopt;
  if (const auto amount = parse_amount(*line, words(""))) return amount;
  error(fmt::format("`{}` takes a number such as 5000 or 0.95, not `{}`", label_, *line));
  return std::nullopt;
}

std::optional<double> Value::positive_number() const {
  const auto amount = number();
  if (!amount || *amount > 0) return amount;
  error(fmt::format("`{}` must be above 0", label_));
  return std::nullopt;
}

std::optional<double> Value::factor() const {
  const auto line = text();
  if (!line) return std::nullopt;
  if (const auto amount = parse_amount(*line, words("x")); amount > 1) return amount;
  error(fmt::format("`{}` takes a factor above 1, such as 5x or 1.5x, not `{}`", label_, *line));
  return std::nullopt;
}

std::optional<Bandwidth> Value::bandwidth() const {
  const auto line = text();
  if (!line) return std::nullopt;
  const auto kilobits = parse_amount(*line, words("kbit/s", "Mbit/s", "Gbit/s", "Tbit/s"));
  if (kilobits >= 1 && std::isfinite(*kilobits * 1000)) return Bandwidth{*kilobits * 1000};
  error(fmt::format("`{}` takes a rate of at least 1kbit/s, such as 400Mbit/s or 25Gbit/s, not `{}`", label_, *line));
  return std::nullopt;
}

std::optional<Power> Value::power() const {
  const auto line = text();
  if (!line) return std::nullopt;
  if (const auto watts = parse_amount(*line, words("W", "kW", "MW", "GW")); watts >= 1) return Power{*watts};
  error(fmt::format("`{}` takes a power of at least 1W, such as 800kW or 2.5MW, not `{}`", label_, *line));
  return std::nullopt;
}

std::optional<Power> Value::power_per_minute() const {
  const auto line = text();
  if (!line) return std::nullopt;
  const auto watts = parse_amount(*line, words("W/min", "kW/min", "MW/min", "GW/min"));
  if (watts >= 1) return Power{*watts};
  error(fmt::format("`{}` takes a power per minute, such as 500kW/min or 5MW/min, not `{}`", label_, *line));
  return std::nullopt;
}

}  // namespace podwave::loader
