#include "cli/app/interruption_file.hpp"

#include <algorithm>
#include <charconv>

#include <cctz/time_zone.h>
#include <fmt/core.h>

#include "plans/base/text.hpp"
#include "plans/loader/csv.hpp"

namespace podwave::cli {
namespace {

using loader::Node;

/// The clock of whatever wrote the file may be so far ahead of this host's.
constexpr Duration clock_skew = std::chrono::minutes{1};
/// In 2001. A smaller number is more likely a spreadsheet's count of days.
constexpr Instant earliest_plausible{std::chrono::seconds{1'000'000'000}};
constexpr auto known_columns = words("time", "device", "node", "job");

std::optional<Instant> parse_time(const std::string& text) {
  // A time with no offset could be anybody's.
  for (const auto* form : {"%E4Y-%m-%dT%H:%M:%E*S%Ez", "%E4Y-%m-%d %H:%M:%E*S%Ez"}) {
    if (Instant at; cctz::parse(form, text, cctz::utc_time_zone(), &at)) return at;
  }
  double seconds = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), seconds, std::chars_format::fixed);
  const bool is_time = error == std::errc{} && end == text.data() + text.size() && seconds >= 0 && seconds < 1e11;
  return is_time ? std::optional{Instant{scaled(std::chrono::seconds{1}, seconds)}} : std::nullopt;
}

class EventReader {
 public:
  EventReader(loader::Source& source, const Fleet& fleet, Instant now) : source_(source), fleet_(fleet), now_(now) {}

  bool read_header(const Node& header) {
    for (const Node& cell : header.children) {
      const std::string name = loader::column_key(cell.text);
      if (std::ranges::count(known_columns, name) == 0) {
        source_.error(cell.at, fmt::format("there is no column `{}`; the header names time, device or node, and job",
                                           printable(cell.text, 60)));
      }
      columns_.emplace(name, columns_.size());
    }
    if (source_.errors() > 0) return false;
    if (!columns_.contains("time")) source_.error(header.at, "the column `time` is missing");
    if (columns_.contains("device") == columns_.contains("node"))
      source_.error(header.at, "there must be a column `device` or a column `node`, and not both");
    column_ = columns_.contains("node") ? "node" : "device";
    for (std::size_t index = 0; index < fleet_.devices().size(); ++index) {
      const Device& device = fleet_.devices()[index];
      if (column_ == "device") devices_.emplace(lower_case(device.name), DeviceId{index});
      if (column_ == "node" && device.gpus > 0) devices_.emplace(lower_case(device.node), DeviceId{index});
    }
    return source_.errors() == 0;
  }

  std::optional<Interruption> read_row(const Node& row) {
    const auto cell = [&](const std::string& column) -> const Node& { return row.children[columns_.at(column)]; };
    for (const std::string& column : {std::string{"time"}, column_}) {
      if (!cell(column).text.empty()) continue;
      source_.error(row.at, fmt::format("this row has no `{}`; fill it in", column));
      return std::nullopt;
    }
    const auto at = read_time(cell("time"));
    const auto device = read_device(cell(column_));
    if (!at || !device) return std::nullopt;
    return Interruption{*device, *at, columns_.contains("job") ? printable(cell("job").text, 200) : ""};
  }

 private:
  std::nullopt_t reject(const Node& cell, std::string_view complaint) {
    source_.error(cell.at, fmt::format("`{}` {}", printable(cell.text, 100), complaint));
    return std::nullopt;
  }

  std::optional<Instant> read_time(const Node& cell) {
    const auto at = parse_time(cell.text);
    if (!at)
      return reject(cell, "is no time; write it like 2026-03-01T12:00:00Z or with an offset, or in seconds since 1970");
    if (*at < earliest_plausible)
      return reject(cell, "is before 2001; if it is a spreadsheet's count of days, write it like 2026-03-01T12:00:00Z");
    if (*at > now_ + clock_skew) return reject(cell, "is in the future; it is now " + format_instant(now_));
    return at;
  }

  std::optional<DeviceId> read_device(const Node& cell) {
    const auto [first, end] = devices_.equal_range(lower_case(cell.text));
    if (first == end && column_ == "node") return reject(cell, "is no node of the fleet");
    if (first == end) return reject(cell, "is no device of the fleet; a scheduler's names go in a column `node`");
    if (std::next(first) != end) return reject(cell, "is a node of several schedulers; use a column `device`");
    return first->second;
  }

  loader::Source& source_;
  const Fleet& fleet_;
  Instant now_;
  std::map<std::string, std::size_t> columns_;
  /// `device` or `node`.
  std::string column_;
  /// By what that column calls them, in lower case: no two of a fleet's names differ only in case.
  std::multimap<std::string, DeviceId> devices_;
};

}  // namespace

std::vector<Interruption> read_interruptions(const std::filesystem::path& file, const Fleet& fleet, Instant now) {
  Problems problems;
  loader::Source source{file, problems};
  const auto sheet = loader::read_sheet(source, known_columns);

  std::vector<Interruption> events;
  EventReader reader{source, fleet, now};
  if (sheet && reader.read_header(sheet->header)) {
    for (const Node& row : sheet->rows) {
      if (auto event = reader.read_row(row)) events.push_back(std::move(*event));
    }
  }
  throw_if_errors(problems);
  return events;
}

}  // namespace podwave::cli
