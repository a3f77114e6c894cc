#include "adapters/nvidia/gpus.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/host/jobs.hpp"
#include "adapters/host/quoting.hpp"
#include "adapters/nvidia/dcgm.hpp"
#include "adapters/nvidia/smi.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::nvidia {
namespace {

using namespace std::chrono_literals;

constexpr auto power_sample_interval = 5s;

long whole_seconds(Duration duration) {
  return std::max<long>(std::chrono::ceil<std::chrono::seconds>(duration).count(), 1);
}

/// One run of `dcgmi diag` as the action's job.
class Diagnostic {
 public:
  Diagnostic(Attempt& attempt, std::string run) : runner(attempt), run_(std::move(run)) {
    auto asked = dcgm_tests_of(run_);
    if (!asked) refuse(fmt::format("the profile's `dcgm` must be a level from 1 to 4 or test names, not \"{}\"", run_));
    asked_ = std::move(*asked);
  }

  /// It ends by itself, so that a hung test does not keep the host's lock.
  [[nodiscard]] std::string command(Duration limit) const {
    return fmt::format("timeout {} dcgmi diag -r {} -j", whole_seconds(limit), host::quote(run_));
  }

  io::Task<std::vector<TestResult>> results(std::string script) {
    auto output = co_await runner.earlier_result();
    if (!output) output = co_await runner.run("run dcgmi diag -r " + run_, std::move(script));
    auto tests = parse_dcgm(*output, asked_);
    if (!tests) fail(fmt::format("cannot read what dcgmi printed ({})", host::describe(*output)));
    co_return std::move(*tests);
  }

  host::JobRunner runner;

 private:
  std::string run_;
  std::vector<std::string> asked_;
};

io::Task<HealthMeasurement> read_gpu_state(host::Shell& shell) {
  const io::CommandOutput output = co_await shell.run(gpu_state_command);
  auto health = parse_gpu_state(output);
  if (!health) fail(fmt::format("cannot read what nvidia-smi printed ({})", host::describe(output)));
  co_return std::move(*health);
}

Success measured(Measurement measurement) {
  return {.measurement = std::move(measurement)};
}

}  // namespace

io::Task<> probe_driver(Errand& errand, const Device& device, Observation& found) {
  host::Shell shell{errand, os_of(device)};
  const io::CommandOutput output = co_await shell.run("cat /proc/driver/nvidia/version");
  const auto version = parse_loaded_driver(output.out);
  found.inventory["driver"] = version;
  if (!version) fail(fmt::format("no NVIDIA driver is loaded ({})", host::describe(output)));
}

io::Task<Success> measure_gpu_state(Attempt& attempt) {
  attempt.set_patience(30s);
  host::Shell shell{attempt, os_of(attempt.device())};
  HealthMeasurement health = co_await read_gpu_state(shell);
  co_return measured(std::move(health));
}

io::Task<Success> measure_health(Attempt& attempt) {
  Diagnostic diagnostic{attempt, attempt.setting("dcgm", "2")};
  auto tests = co_await diagnostic.results(diagnostic.command(attempt.action().allowed));
  HealthMeasurement health = co_await read_gpu_state(diagnostic.runner.shell());
  health.tests = std::move(tests);
  co_return measured(std::move(health));
}

io::Task<Success> measure_links(Attempt& attempt) {
  Diagnostic diagnostic{attempt, attempt.setting("dcgm", "nvbandwidth")};
  LinkMeasurement links;
  links.tests = co_await diagnostic.results(diagnostic.command(attempt.action().allowed));
  // After the traffic, so that a link that gave way under it shows.
  const io::CommandOutput output = co_await diagnostic.runner.shell().run("nvidia-smi nvlink -s");
  links.gpus = parse_link_states(output.out);
  if (links.gpus.empty() && output.status == 0) {
    fail(fmt::format("cannot read what nvidia-smi nvlink printed ({})", host::describe(output)));
  }
  co_return measured(std::move(links));
}

io::Task<Success> measure_stress(Attempt& attempt) {
  const Action& action = attempt.action();
  if (action.end_load) {
    const bool was_running = co_await host::end_earlier_job(attempt);
    co_return noted(was_running ? "the load was ended" : "no load was running");
  }
  const RoleSpec* role = action.profile->role(attempt.device().role);
  if (role == nullptr || role->gpus.watts <= 0) refuse("the profile does not give the GPUs' watts");
  Diagnostic diagnostic{attempt, "targeted_power"};
  diagnostic.runner.expect_set_length();

  const std::string samples = host::quote(diagnostic.runner.job().folder() + "/power.csv");
  const Duration limit = std::max<Duration>(action.allowed, action.takes + 1min);
  const std::string parameters = fmt::format("{0}.is_allowed=true;{0}.test_duration={1};{0}.target_power={2}",
                                             "targeted_power", whole_seconds(action.takes), role->gpus.watts);
  // The load runs in DCGM's host engine. dcgmi stops it on SIGTERM, which `timeout` passes on; SIGKILL would not.
  const std::string load = fmt::format("{} -p {}", diagnostic.command(limit), host::quote(parameters));
  const std::string script = fmt::format(
      "timeout {} nvidia-smi --query-gpu=index,power.draw --format=csv -l {} >{} &\n"
      "sampler=$!\n"
      "{}"
      "kill $sampler\n"
      "exit $status",
      whole_seconds(limit), power_sample_interval.count(), samples, diagnostic.runner.job().endable(load));

  StressMeasurement stress;
  stress.tests = co_await diagnostic.results(script);
  host::Shell& shell = diagnostic.runner.shell();
  const io::CommandOutput output = co_await shell.run(shell.as_root("cat " + samples));
  if (output.status != 0) fail(fmt::format("cannot read the power samples ({})", host::describe(output)));
  stress.gpus = parse_power_samples(output.out);
  co_return measured(std::move(stress));
}

}  // namespace podwave::adapters::nvidia
