#include "adapters/nvidia/gpus.hpp"

#include <fmt/core.h>

#include "adapters/host/edac.hpp"
#include "adapters/host/jobs.hpp"
#include "adapters/nvidia/dcgm.hpp"
#include "adapters/nvidia/gpu_reader.hpp"
#include "adapters/nvidia/nvlink.hpp"
#include "adapters/nvidia/smi.hpp"
#include "orchestrator/gates/waiver.hpp"

namespace podwave::adapters::nvidia {
namespace {

using namespace std::chrono_literals;

io::Task<HealthMeasurement> read_state(GpuReader& reader, bool with_edac) {
  const io::CommandOutput output = co_await reader.query(fmt::format("{},{}", essential_fields, wear_fields));
  auto health = parse_gpu_state(output);
  if (!health) fail(fmt::format("cannot read what nvidia-smi printed ({})", host::describe(output)));
  health->driver_faults = co_await reader.driver_faults();
  if (with_edac) {
    const io::CommandOutput counters = co_await reader.run(host::edac_command());
    health->host_memory = host::parse_edac(counters);
  } else {
    health->tests.push_back(waived(host_memory_check));
  }
  co_return std::move(*health);
}

}  // namespace

io::Task<Success> measure_gpu_state(Attempt& attempt) {
  attempt.set_patience(30s);
  host::Shell shell{attempt, os_of(attempt.device())};
  GpuReader reader{shell};
  HealthMeasurement health = co_await read_state(reader, host::has_edac(attempt));
  co_return reader.measured(std::move(health));
}

io::Task<Success> measure_health(Attempt& attempt) {
  const bool with_edac = host::has_edac(attempt);
  const std::string run = attempt.setting("dcgm", "2");
  const auto asked = dcgm_tests_of(run);
  if (!asked) refuse_setting("dcgm", "a level from 1 to 4 or test names", run);
  const std::string command = host::time_limited(attempt.action().allowed, dcgm_command(run));

  host::JobRunner runner{attempt};
  auto output = co_await runner.earlier_result();
  if (!output) output = co_await runner.run("run dcgmi diag -r " + run, command);
  const auto tests = parse_dcgm(*output, *asked);
  if (!tests) fail(fmt::format("cannot read what dcgmi printed ({})", host::describe(*output)));

  GpuReader reader{runner.shell()};
  reader.transcript.add(command, *output);
  // Afterwards, so that what the tests brought out shows.
  HealthMeasurement health = co_await read_state(reader, with_edac);
  health.tests.insert(health.tests.end(), tests->begin(), tests->end());
  co_return reader.measured(std::move(health));
}

io::Task<Success> measure_links(Attempt& attempt) {
  host::Shell shell{attempt, os_of(attempt.device())};
  GpuReader reader{shell};
  const io::CommandOutput states = co_await reader.run("nvidia-smi nvlink -s");
  LinkMeasurement links{.gpus = parse_link_states(states.out)};
  if (links.gpus.empty() && states.status == 0) {
    fail(fmt::format("cannot read what nvidia-smi nvlink printed ({})", host::describe(states)));
  }
  const std::string command = "nvidia-smi nvlink -e";
  io::CommandOutput counters = co_await shell.run(command);
  counters.out =
      "[only the error and recovery counters that are not 0]\n" + add_link_counters(counters.out, links.gpus);
  reader.transcript.add(command, counters);
  co_return reader.measured(std::move(links));
}

}  // namespace podwave::adapters::nvidia
