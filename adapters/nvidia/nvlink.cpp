#include "adapters/nvidia/nvlink.hpp"

#include <algorithm>
#include <map>

#include "adapters/access/parsing.hpp"
#include "plans/base/enum_names.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::nvidia {
namespace {

constexpr long most_numbers = 1024;

/// Blackwell's, then those of Hopper and before. `FEC Errors - N` count what a link corrects, and always grow.
constexpr auto error_counters = words(
    "Malformed packet Errors", "Buffer overrun Errors", "Rx Errors", "Rx remote Errors", "Rx General Errors",
    "Local link integrity Errors", "Tx discards", "Effective Errors", "Symbol Errors", "Replay Errors", "CRC Errors");
constexpr auto recovery_counters =
    words("Link recovery successful events", "Link recovery failed events", "Recovery Errors");
constexpr std::string_view all_recoveries = "Total link recovery events";

/// "GPU 3: rest" or "Link 3: rest".
struct Numbered {
  std::size_t number;
  std::string_view rest;
};

std::optional<Numbered> numbered(std::string_view label, std::string_view line) {
  if (!line.starts_with(label)) return std::nullopt;
  const auto colon = line.find(':');
  if (colon == std::string_view::npos) return std::nullopt;
  const auto number = parse_integer(line.substr(label.size(), colon - label.size()));
  if (!number || *number < 0 || *number >= most_numbers) return std::nullopt;
  return Numbered{static_cast<std::size_t>(*number), trim(line.substr(colon + 1))};
}

struct Tally {
  std::optional<long> errors;
  std::optional<long> recoveries;
  std::optional<long> total_recoveries;

  /// Null for a counter that does not matter.
  std::optional<long>* place_of(std::string_view name) {
    if (std::ranges::find(error_counters, name) != error_counters.end()) return &errors;
    if (std::ranges::find(recovery_counters, name) != recovery_counters.end()) return &recoveries;
    return name == all_recoveries ? &total_recoveries : nullptr;
  }
};

std::vector<LinkCounters> counters_of(const GpuLinks& gpu, std::vector<Tally> tallies) {
  if (tallies.empty()) return {};
  tallies.resize(gpu.gigabytes_per_second.size());
  std::vector<LinkCounters> counters;
  for (std::size_t link = 0; link < tallies.size(); ++link) {
    const Tally& tally = tallies[link];
    const bool is_complete = tally.errors && (tally.recoveries || tally.total_recoveries);
    if (!is_complete && gpu.gigabytes_per_second[link] > 0) return {};
    counters.push_back(
        {tally.errors.value_or(0), std::max(tally.recoveries.value_or(0), tally.total_recoveries.value_or(0))});
  }
  return counters;
}

}  // namespace

std::vector<GpuLinks> parse_link_states(std::string_view text) {
  std::vector<GpuLinks> gpus;
  for (const std::string_view line : split(text, '\n')) {
    if (const auto gpu = numbered("GPU ", trim(line))) gpus.push_back({.index = static_cast<int>(gpu->number)});
    const auto link = numbered("Link ", trim(line));
    if (!link || gpus.empty()) continue;
    std::vector<double>& speeds = gpus.back().gigabytes_per_second;
    speeds.resize(std::max(speeds.size(), link->number + 1));
    // However a link that is down is spelt, it has no speed.
    const auto pieces = words_of(link->rest);
    if (pieces.size() == 2 && pieces[1] == "GB/s") speeds[link->number] = parse_decimal(pieces[0]).value_or(0);
  }
  return gpus;
}

std::string add_link_counters(std::string_view text, std::vector<GpuLinks>& gpus) {
  // Keeps a sum from overflowing on a counter that reads as all ones.
  constexpr long most_count = 1L << 56;
  std::map<int, std::vector<Tally>> tallies;
  std::vector<Tally>* links = nullptr;
  std::string kept;
  for (const std::string_view whole_line : split(text, '\n')) {
    const std::string_view line = trim(whole_line);
    const auto link = numbered("Link ", line);
    if (const auto gpu = numbered("GPU ", line)) links = &tallies[static_cast<int>(gpu->number)];
    if (link && links != nullptr) {
      links->resize(std::max(links->size(), link->number + 1));
      const auto colon = link->rest.find(':');
      std::optional<long>* sum = (*links)[link->number].place_of(link->rest.substr(0, colon));
      if (sum == nullptr || colon == std::string_view::npos) continue;
      const auto count = parse_integer(trim(link->rest.substr(colon + 1)));
      if (count && *count >= 0) *sum = std::min(sum->value_or(0) + std::min(*count, most_count), most_count);
      if (count == 0) continue;
    }
    if (!line.empty()) kept.append(whole_line).append("\n");
  }
  for (GpuLinks& gpu : gpus) gpu.counters = counters_of(gpu, std::move(tallies[gpu.index]));
  return kept;
}

}  // namespace podwave::adapters::nvidia
