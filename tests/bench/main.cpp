// gates_bench POLICY FIRST_SEED LAST_SEED KIND..., in a lab's folder. Prints a row for each kind; see
// scripts/bench-gates.
#include <algorithm>
#include <span>

#include <fmt/core.h>

#include "plans/base/text.hpp"
#include "tests/bench/trial.hpp"

namespace podwave::bench {
namespace {

using emulator::BadRelease;

constexpr std::string_view good_release = "good";
constexpr std::string_view good_release_on_model = "good-engine";

std::optional<double> interruption_ratio(std::optional<BadRelease> kind) {
  if (kind == BadRelease::mtbi_5x) return 5;
  return kind == BadRelease::mtbi_10x ? std::optional{10.0} : std::nullopt;
}

std::string tally(const std::map<std::string, int>& counts) {
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [name, count] : counts) parts.push_back(fmt::format("{} {}", name, count));
  return parts.empty() ? "-" : join(parts);
}

void print_row(std::string_view kind, bool is_modelled, const std::vector<Result>& results) {
  std::map<std::string, int> gates;
  std::map<std::string, int> waves;
  std::vector<double> reached;
  std::size_t stopped = 0;
  std::size_t quarantined = 0;
  std::size_t violations = 0;
  for (const Result& result : results) {
    reached.push_back(100 * result.share_reached);
    violations += result.violations;
    quarantined += result.pods_quarantined;
    if (!result.stop && result.pause.empty()) continue;
    ++stopped;
    ++gates[(result.stop ? result.stop->gate : "a step's pause") +
            (result.platforms_stopped > 1 ? " (all platforms)" : "")];
    if (result.stop) ++waves[result.stop->wave];
  }
  std::ranges::sort(reached);
  fmt::print("| `{}` | {} | {} of {} | {} | {} | {:.2f}% | {:.2f}% | {} | {} |\n", kind,
             is_modelled ? "engine" : "adapters", stopped, results.size(), tally(waves), tally(gates),
             reached[reached.size() / 2], reached.back(), quarantined, violations);
  std::fflush(stdout);
}

void run(std::span<char*> arguments) {
  const Policy policy = cli::load_site_policy(arguments[0]);
  Policy watchful = policy;
  watchful.interruptions.holdback = Share{500};
  watchful.interruptions.watch = std::chrono::hours{24};
  std::map<bool, Trials> trials;
  for (const std::string_view name : arguments.subspan(3)) {
    const auto kind = parse_enum<BadRelease>(name);
    if (!kind && name != good_release && name != good_release_on_model)
      throw InputError{fmt::format("there is no kind of release {}", name)};
    const auto ratio = interruption_ratio(kind);
    Trials& lab = trials.try_emplace(ratio.has_value(), ratio ? watchful : policy).first->second;
    const bool is_modelled = ratio || name == good_release_on_model;
    const auto faults = ratio ? emulator::Faults::none : emulator::Faults::standard;
    std::vector<Result> results;
    for (std::uint64_t seed = std::stoull(arguments[1]); seed <= std::stoull(arguments[2]); ++seed) {
      const Result& result = results.emplace_back(is_modelled ? lab.on_model(ratio.value_or(1), faults, seed)
                                                              : lab.on_emulator(kind, seed));
      fmt::print(stderr, "{} seed {}: {}; {}\n", name, seed, count_of(result.violations, "violation"),
                 printable(result.stop            ? result.stop->reason
                           : result.pause.empty() ? "completed"
                                                  : result.pause,
                           200));
    }
    print_row(name, is_modelled, results);
  }
}

}  // namespace
}  // namespace podwave::bench

int main(int argc, char** argv) {
  try {
    if (argc < 5) throw podwave::InputError{"usage: gates_bench POLICY FIRST_SEED LAST_SEED KIND..."};
    podwave::bench::run({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    std::fputs("\n", stderr);
    return 2;
  }
}
