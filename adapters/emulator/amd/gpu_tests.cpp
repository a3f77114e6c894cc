// The ROCm Validation Suite's `iet`, and AMD's field health check.
#include <algorithm>

#include <fmt/core.h>

#include "adapters/emulator/amd/amdgpu.hpp"
#include "adapters/emulator/to_number.hpp"
#include "plans/base/text.hpp"

namespace podwave::emulator {
namespace {

using namespace std::chrono_literals;

constexpr Duration first_level = 5min;
constexpr Duration until_peak = 5s;

void begin_load(Host& host, std::string_view what, int watts) {
  host.tray().judge_disruption("a diagnostic load");
  host.tray().record(Effect::Kind::load, what);
  host.gpus().set_load(watts);
}

struct Iet {
  std::string name;
  Duration duration{};
  double least_watts = 0;
};

/// One action, of a line for each key.
std::optional<Iet> read_action(std::string_view text) {
  if (!text.starts_with("actions:\n- ")) return {};
  std::map<std::string_view, std::string_view> keys;
  for (const std::string_view line : split(text.substr(text.find('\n') + 1), '\n')) {
    const auto halves = split(line.substr(std::min<std::size_t>(2, line.size())), ':');
    if (!line.empty() && (halves.size() != 2 || !keys.emplace(halves[0], trim(halves[1])).second)) return {};
  }
  const auto milliseconds = to_number(keys["duration"]);
  const auto target = to_number<double>(keys["target_power"]);
  const auto tolerance = to_number<double>(keys["tolerance"]);
  if (keys["module"] != "iet" || keys["device"] != "all" || keys["parallel"] != "true" || !milliseconds || !target ||
      !tolerance)
    return {};
  return Iet{std::string(keys["name"]), std::chrono::milliseconds(*milliseconds), *target * (1 - *tolerance)};
}

}  // namespace

/// A GPU passes if its highest sample reaches the target, and the status is 0 either way.
shell::Job rvs(Amdgpu& driver, shell::Call& call) {
  const auto path = call.take_value("-c --config");
  if (!path || !call.arguments.empty()) co_return call.reject(1, call.take());
  const shell::Opened file = call.machine->read(*path, call.is_root);
  const auto action = file ? read_action((*file)->text()) : std::nullopt;
  if (!action) co_return call.fail(1, "RVS-ERROR [CLI] Error processing configuration file");
  if (driver.gpus() == 0) co_return call.fail(1, "RVS-ERROR [IET] No AMD compatible GPU found!");

  Host& host = driver.host();
  const auto say = [&](int gpu, const std::string& text) {
    call.print(fmt::format("[RESULT] [{:.6f}] [{}] [GPU:: {:5}] {}\n",
                           to_seconds(driver.tray().now() - host.powered_on_at()), action->name, 1590 + 7919 * gpu,
                           text));
  };
  const Host::Diagnostic diagnostic(host);
  begin_load(host, "iet", host.gpus().model().stress_watts);
  driver.note_load();
  co_await call.machine->sleep(std::min(until_peak, action->duration));
  std::vector<int> peaks;
  for (int gpu = 0; gpu < driver.gpus(); ++gpu) {
    peaks.push_back(driver.watts(gpu));
    say(gpu, fmt::format("Power(W) {}.000000", peaks.back()));
  }
  co_await call.machine->sleep(action->duration - std::min(until_peak, action->duration));
  // It checks no results, so errors in memory show only in the kernel's log.
  const bool memory_held = host.gpus().test_memory();
  for (int gpu = 0; const int peak : peaks) say(gpu++, peak >= action->least_watts ? "pass: TRUE" : "pass: FALSE");
  const bool passed = std::ranges::min(peaks) >= action->least_watts;
  call.print(fmt::format("\n| {:32} | IET            | {}\x1b[0m            |\n", action->name,
                         passed ? "\x1b[32mPASS" : "\x1b[31mFAIL"));
  if (passed && memory_held) diagnostic.pass();
  co_return 0;
}

/// Only its first level. Its words for a failure are our own.
shell::Job agfhc(Amdgpu& driver, shell::Call& call) {
  const auto recipe = call.take_value("-r");
  const auto folder = call.take_value("-o");
  if (!call.take_flag("--simple-output") || !folder || !call.arguments.empty()) co_return call.reject(2, call.take());
  if (recipe != "all_lvl1") co_return call.fail(2, "Unknown recipe");
  if (!call.is_root || driver.gpus() == 0) co_return call.fail(3, "No usable GPU was found");
  const shell::Opened results = call.machine->files().open_for_writing(*folder + "/results.json", true, false);
  if (!results) co_return call.fail(2, "Cannot write to the output folder");

  Host& host = driver.host();
  const Host::Diagnostic diagnostic(host);
  begin_load(host, *recipe, 0);
  co_await call.machine->sleep(host.luck().vary(first_level));
  std::vector<std::string> failed;
  if (!host.gpus().test_memory()) failed.emplace_back("hbm");
  if (driver.tray().suffers(BadRelease::tray_1_in_20)) failed.emplace_back("pcie_bidi_peak");
  host.wear();
  (*results)->append(fmt::format("{{\"test_summary\": {{\"total_failed\": {}}}}}\n", failed.size()));
  if (!failed.empty()) co_return call.fail(1, "Failed tests: " + join(failed));
  diagnostic.pass();
  call.print("Program exiting with return code AGFHC_SUCCESS [0]\n");
  co_return 0;
}

}  // namespace podwave::emulator
