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
    constexpr auto known = words("time", "device", "node", "job");
    for (const Node& cell : header.children) {
      const std::string name = lower_case(cell.text);
      if (std::ranges::count(known, name) == 0) {
        source_.error(cell.at, fmt::format("there is no column `{}`; the first row names time, device or node, and job",
                                           printable(cell.text, 60)));
      } else if (!columns_.emplace(name, columns_.size()).second) {
        source_.error(cell.at, fmt::format("the column `{}` is there twice", name));
      }
    }
    if (source_.errors() > 0) return false;
    if (!columns_.contains("time")) source_.error(header.at, "the column `time` is missing");
    if (columns_.contains("device") == columns_.contains("node"))
      source_.error(header.at, "there must be a column `device` or a column `node`, and not both");
    for (std::size_t index = 0; index < fleet_.devices().size() && columns_.contains("node"); ++index) {
      const Device& device = fleet_.devices()[index];
      if (device.gpus > 0) nodes_.emplace(device.node, DeviceId{index});
    }
    return source_.errors() == 0;
  }

  std::optional<Interruption> read_row(const Node& row) {
    if (row.children.size() != columns_.size()) {
      source_.error(row.at, fmt::format("this row has {}, and the header has {}", count_of(row.children.size(), "cell"),
                                        columns_.size()));
      return std::nullopt;
    }
    const auto cell = [&](const std::string& column) -> const Node& { return row.children[columns_.at(column)]; };
    const auto at = read_time(cell("time"));
    const auto device = columns_.contains("node") ? read_node(cell("node")) : read_device(cell("device"));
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
    if (*at > now_ + clock_skew) return reject(cell, "is in the future; it is now " + format_instant(now_));
    return at;
  }

  std::optional<DeviceId> read_device(const Node& cell) {
    const auto device = fleet_.find_device(cell.text);
    return device ? device : reject(cell, "is no device of the fleet; a scheduler's names go in a column `node`");
  }

  std::optional<DeviceId> read_node(const Node& cell) {
    const auto [first, end] = nodes_.equal_range(cell.text);
    if (first == end) return reject(cell, "is no node of the fleet");
    if (std::next(first) != end) return reject(cell, "is a node of several schedulers; use a column `device`");
    return first->second;
  }

  loader::Source& source_;
  const Fleet& fleet_;
  Instant now_;
  std::map<std::string, std::size_t> columns_;
  std::multimap<std::string_view, DeviceId> nodes_;
};

}  // namespace

std::vector<Interruption> read_interruptions(const std::filesystem::path& file, const Fleet& fleet, Instant now) {
  Problems problems;
  loader::Source source{file, problems};
  const auto bytes = source.read();
  const auto text = bytes ? source.decode(*bytes) : std::nullopt;
  const auto rows = text ? loader::parse_csv(*text, source) : std::nullopt;
  if (rows && rows->empty()) source.error({}, "the file is empty; it needs a header such as time,device,job");

  std::vector<Interruption> events;
  EventReader reader{source, fleet, now};
  if (source.errors() == 0 && reader.read_header(rows->front())) {
    for (const Node& row : std::span{*rows}.subspan(1)) {
      if (auto event = reader.read_row(row)) events.push_back(std::move(*event));
    }
  }
  throw_if_errors(problems);
  return events;
}

}  // namespace podwave::cli
