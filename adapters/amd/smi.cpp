#include "adapters/amd/smi.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/access/versions.hpp"
#include "adapters/amd/printout.hpp"
#include "adapters/host/shell.hpp"
#include "plans/base/enum_names.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::amd {
namespace {

constexpr long most_gpus = 1024;
/// Keeps a sum from overflowing on a counter that reads as all ones.
constexpr long most_count = 1L << 56;
constexpr auto slowdown_causes = words("prochot", "socket_thermal", "vr_thermal", "hbm_thermal");

std::optional<int> index_of(const Json& record) {
  const auto index = record["gpu"].integer();
  return index && *index >= 0 && *index < most_gpus ? std::optional{static_cast<int>(*index)} : std::nullopt;
}

SmiReply reply_of(const std::vector<Json>& records) {
  SmiReply reply;
  for (const Json& record : records) {
    if (const auto index = index_of(record)) reply.gpus.emplace(*index, record);
  }
  return reply;
}

std::optional<long> read_counter(const Json& counter) {
  const auto count = counter.integer();
  return count && *count >= 0 ? std::optional{std::min(*count, most_count)} : std::nullopt;
}

/// A list of one page may come as that page alone.
std::optional<long> count_pages(const Json& pages) {
  if (pages.text().starts_with("No bad pages")) return 0;
  if (!pages.is_array() && !pages.is_object()) return std::nullopt;
  return std::ssize(records_with(pages, "page_address"));
}

std::optional<bool> truth_of(const Json& value) {
  if (const auto flag = value.flag()) return flag;
  const std::string word = lower_case(value.text());
  if (word == "true" || word == "active") return true;
  if (word == "false" || word == "not active") return false;
  return std::nullopt;
}

}  // namespace

Json SmiReply::of(int gpu) const {
  const auto found = gpus.find(gpu);
  return found == gpus.end() ? Json{} : found->second;
}

SmiReply parse_smi(const io::CommandOutput& output) {
  const std::vector<Json> documents = documents_in(output.out);
  SmiReply reply = reply_of(records_with(documents, "gpu"));
  for (const Json& document : documents) {
    if (document["error"]) reply.error = printable(document["error"].text(), 400);
  }
  if (reply.error.empty() && output.status != 0) reply.error = host::describe(output);
  return reply;
}

SmiReply parse_smi_text(std::string_view text) {
  return reply_of(records_with(document_from_text(text), "gpu"));
}

std::optional<long> uncorrected_errors(const Json& metric) {
  const auto count = read_counter(metric["ecc"]["total_uncorrectable_count"]);
  if (!count) return std::nullopt;
  return *count + read_counter(metric["ecc"]["total_deferred_count"]).value_or(0);
}

std::optional<bool> is_throttled(const Json& metric) {
  std::optional<bool> any;
  for (const std::string_view cause : slowdown_causes) {
    const auto is_active = truth_of(metric["throttle"][fmt::format("{}_violation_status", cause)]);
    if (is_active) any = any.value_or(false) || *is_active;
  }
  return any;
}

std::optional<double> time_throttled(const Json& metric) {
  std::optional<double> sum;
  for (const std::string_view cause : slowdown_causes) {
    const auto counted = quantity_of(metric["throttle"][fmt::format("{}_accumulated", cause)]);
    if (counted) sum = sum.value_or(0) + *counted;
  }
  return sum;
}

std::optional<long> xgmi_errors(const Json& metric) {
  const Json block = find_field(metric["ecc_blocks"], {"XGMI_WAFL", "xgmi_wafl"});
  const auto corrected = read_counter(block["correctable_count"]);
  const auto uncorrected = read_counter(block["uncorrectable_count"]);
  return corrected && uncorrected ? std::optional{*corrected + *uncorrected} : std::nullopt;
}

loads::PowerSamples parse_power_samples(std::string_view text) {
  loads::PowerSamples samples;
  for (const Json& record : records_with(documents_in(text), "gpu")) {
    if (const auto index = index_of(record)) samples[*index].push_back({quantity_of(record["power"]["socket_power"])});
  }
  return samples;
}

void add_memory_wear(const Json& bad_pages, const Json& facts, GpuState& gpu) {
  gpu.remapped_rows = count_pages(bad_pages["retired"]);
  if (const auto pending = count_pages(bad_pages["pending"])) gpu.row_remap_pending = *pending > 0;
  if (const auto unreservable = count_pages(bad_pages["un_res"])) gpu.row_remap_failed = *unreservable > 0;
  gpu.needs_recovery = truth_of(facts["ras"]["bad_page_threshold_exceeded"]);
}

loads::PowerSetting power_setting_of(int gpu, const Json& facts) {
  const Json limit = facts["limit"]["ppt0"].is_object() ? facts["limit"]["ppt0"] : facts["limit"];
  return {gpu, quantity_of(find_field(limit, {"socket_power_limit", "socket_power"})),
          quantity_of(find_field(limit, {"min_power_limit", "min_power"}))};
}

std::optional<std::string> firmware_version(const Json& firmware, std::string_view id) {
  for (const Json& entry : records_with(firmware, "fw_id")) {
    if (entry["fw_id"].text() == id) return known_version(entry["fw_version"].text());
  }
  return std::nullopt;
}

std::optional<std::vector<bool>> xgmi_links(const Json& status) {
  std::vector<bool> links;
  for (const Json& link : status["link_status"].items()) {
    const std::string_view letter = link.text();
    if (letter == "X" || letter == "SELF") continue;
    if (letter != "U" && letter != "D") return std::nullopt;
    links.push_back(letter == "U");
  }
  return status["link_status"].is_array() ? std::optional{links} : std::nullopt;
}

std::optional<double> xgmi_gigabytes_per_second(const Json& metrics) {
  const auto gigabits = quantity_of(metrics["link_metrics"]["max_bandwidth"]);
  return gigabits ? std::optional{*gigabits / 8} : std::nullopt;
}

CapSyntax cap_syntax_in(std::string_view help) {
  if (contains(help, "PWR_TYPE WATTS")) return CapSyntax::type_then_watts;
  return contains(help, "PWR_TYPE") ? CapSyntax::watts_then_type : CapSyntax::watts;
}

std::string cap_command(CapSyntax syntax, const std::vector<std::string>& gpus, double watts) {
  // Where there are types, a cap without one would also move the fast limit, ppt1.
  return fmt::format("amd-smi set -g {} -o {}{:.0f}{}", gpus.empty() ? "all" : join(gpus, " "),
                     syntax == CapSyntax::type_then_watts ? "ppt0 " : "", watts,
                     syntax == CapSyntax::watts_then_type ? " ppt0" : "");
}

}  // namespace podwave::adapters::amd
