#include "adapters/loads/load_record.hpp"

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::loads {
namespace {

/// "0=1400 1=1200".
std::string write_by_gpu(const std::map<int, double>& values) {
  std::vector<std::string> pairs;
  pairs.reserve(values.size());
  for (const auto& [index, value] : values) pairs.push_back(fmt::format("{}={}", index, value));
  return join(pairs, " ");
}

std::map<int, double> read_by_gpu(std::string_view text) {
  std::map<int, double> values;
  for (const std::string_view pair : words_of(text)) {
    const auto pieces = split(pair, '=');
    const auto index = parse_integer(pieces.front());
    const auto value = parse_decimal(pieces.back());
    if (index && value) values[static_cast<int>(*index)] = *value;
  }
  return values;
}

}  // namespace

LoadRecord LoadRecord::from(const Reading& reading, const Fleet& fleet) {
  const auto text = [&](std::string_view key) {
    const auto found = reading.find(key);
    return found == reading.end() ? std::string{} : found->second;
  };
  LoadRecord record{.job = text("job"),
                    .began = parse_instant(text("began")).value_or(Instant{}),
                    .limits = read_by_gpu(text("power_limits")),
                    .slowed = read_by_gpu(text("slowed")),
                    .last_fault = text("last_fault"),
                    .was_ended = reading.contains("ended")};
  const auto kind = parse_enum<Alarm::Kind>(text("alarm"));
  const auto device = fleet.find_device(text("alarm_on"));
  if (kind && device) record.alarm = Alarm{*kind, *device, text("alarm_detail")};
  return record;
}

Reading LoadRecord::reading(const Fleet& fleet) const {
  Reading written{{"job", job},
                  {"began", format_instant(began)},
                  {"power_limits", write_by_gpu(limits)},
                  {"slowed", write_by_gpu(slowed)},
                  {"last_fault", last_fault},
                  {"ended", was_ended ? "early" : ""}};
  if (alarm) {
    written["alarm"] = name_of(alarm->kind);
    written["alarm_on"] = fleet[alarm->device].name;
    written["alarm_detail"] = alarm->detail;
  }
  std::erase_if(written, [](const auto& entry) { return entry.second.empty(); });
  return written;
}

}  // namespace podwave::adapters::loads
