#include "cli/commands/emulation.hpp"

#include <fmt/core.h>

#include "cli/usage/usage.hpp"
#include "plans/base/numbers.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {
namespace {

/// Zero if it is none.
std::size_t whole_number(std::string_view text) {
  return integer_from<std::uint32_t>(text).value_or(0);
}

void add_faults(Command& command, FaultOptions& options, const char* usual) {
  command.choice<emulator::Faults>("--faults", options.faults,
                                   fmt::format("How unreliable the racks are (default: {})", usual));
  command.choice<emulator::BadRelease>("--bad-release", options.bad_release, "Make the new firmware misbehave");
  command.seed(options.seed, "The same seed gives the same faults (default: 1)");
}

void add_jobs(Command& command, std::optional<emulator::JobMix>& jobs) {
  const auto add = [&](const char* name, const char* type, const char* help, auto set) {
    return command.parsed(
        name, type, [&jobs, set](const std::string& text) { return set(jobs ? *jobs : jobs.emplace(), text); }, help);
  };
  add("--jobs", "90%", "Keep this share of the pods busy with jobs of whole pods",
      [](emulator::JobMix& mix, const std::string& text) {
        const auto percent = text.ends_with('%') ? whole_number(std::string_view{text}.substr(0, text.size() - 1)) : 0;
        mix.busy = static_cast<double>(percent) / 100;
        return percent > 0 && percent <= 100;
      });
  add("--job-pods", "1-32", "How many pods a job has", [](emulator::JobMix& mix, const std::string& text) {
    const auto ends = split(text, '-');
    mix.fewest_pods = whole_number(ends.front());
    mix.most_pods = whole_number(ends.back());
    return ends.size() <= 2 && mix.fewest_pods > 0 && mix.fewest_pods <= mix.most_pods;
  }).needs("--jobs");
  add("--job-time", "1h-24h", "How long a job runs", [](emulator::JobMix& mix, const std::string& text) {
    const auto ends = split(text, '-');
    mix.shortest = parse_duration(ends.front()).value_or(Duration{});
    mix.longest = parse_duration(ends.back()).value_or(Duration{});
    return ends.size() <= 2 && mix.shortest >= std::chrono::minutes{1} && mix.shortest <= mix.longest;
  }).needs("--jobs");
}

}  // namespace

void declare_emulation(Command& root) {
  auto [rehearse, options] =
      root.add("rehearse", "Run a whole rollout on an emulated twin of the site, in virtual time", run_rehearse);
  rehearse.text("RELEASE", options.release, "The release file").required();
  rehearse.policy(options.policy);
  add_faults(rehearse, options.faults, "standard");
  add_jobs(rehearse, options.faults.jobs);
  rehearse.selector(options.selector);
  rehearse.text("--keep", options.keep, "Leave its history in this new file, for commands that take --db")
      .named("FILE");

  Command lab = root.family("lab", "Emulated racks behind real HTTPS and SSH, on loopback");
  auto [init, init_options] =
      lab.add("init", "Write a site of emulated racks, with an old and a new release", run_lab_init);
  init.text("DIR", init_options.folder, "A new or empty folder").required();
  init.text("--pods", init_options.pods, "How many of each platform").named("PLATFORM=N,...").required();
  init.texts("--start", init_options.starts, "Have pods run oldest, older or new at first, rather than old")
      .named("PODS=RELEASE");
  init.number("--speed", init_options.speed, 1, 10'000, "How many times faster than real time the site runs");
  init.flag("--full-size", init_options.full_size, "Write sparse images of the real size");

  auto [serve, serve_options] = lab.add("serve", "Serve the racks until interrupted", run_lab_serve);
  add_faults(serve, serve_options.faults, "none");
  add_jobs(serve, serve_options.faults.jobs);
  serve.policy(serve_options.policy);
  serve.flag("--own-scheduler", serve_options.own_scheduler,
             "The fleet file names a real scheduler, whose drains the racks cannot see");
  serve.texts("--defect", serve_options.defects, "Give a device a hardware fault, for this run").named("DEVICE=KIND");
  serve.texts("--swap", serve_options.swaps, "Replace a device with a new one on the old release").named("DEVICE");
  serve.flag("--effects", serve_options.effects, "Print a line for each thing that is done to a device");
  serve.flag("--requests", serve_options.requests, "Print a line for each request over HTTPS");

  lab.add("truth", "Print what the devices really hold, and any violation", run_lab_truth);
}

}  // namespace podwave::cli
