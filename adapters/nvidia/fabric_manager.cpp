#include "adapters/nvidia/fabric_manager.hpp"

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/access/watch.hpp"
#include "adapters/nvidia/gpu_reader.hpp"
#include "adapters/nvidia/smi.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::nvidia {
namespace {

using namespace std::chrono_literals;
using enum TestResult::Status;

constexpr const char* state_command = "systemctl is-active nvidia-fabricmanager";

TestResult judge_state(const io::CommandOutput& output) {
  TestResult test{.name = "fabric manager"};
  const std::string_view state = trim(output.out);
  if (state.empty()) {
    test.detail = fmt::format("cannot read the state of its service ({})", host::describe(output));
  } else if (state == "active") {
    test.status = passed;
  } else {
    test.status = failed;
    test.detail = "its service is " + printable(state, 60);
  }
  return test;
}

TestResult judge_versions(const io::CommandOutput& manager, const io::CommandOutput& driver) {
  constexpr std::string_view label = "version is";
  TestResult test{.name = "fabric manager's version"};
  const std::size_t at = manager.out.find(label);
  const std::string rest = at == std::string::npos ? "" : replaced(manager.out.substr(at + label.size()), ":", " ");
  const auto said = words_of(rest);
  const auto loaded = parse_loaded_driver(driver.out);
  if (said.empty() || !loaded) {
    test.detail = fmt::format("cannot read the version of the {} ({})", loaded ? "fabric manager" : "driver",
                              host::describe(loaded ? manager : driver));
  } else if (said.front() == *loaded) {
    test.status = passed;
  } else {
    test.status = failed;
    test.detail = fmt::format("it is {}, and the driver is {}", printable(said.front(), 60), *loaded);
  }
  return test;
}

}  // namespace

io::Task<Success> measure_fabric_manager(Attempt& attempt) {
  host::Shell shell{attempt, os_of(attempt.device())};
  GpuReader reader{shell};
  Watch watch = Watch::for_state(attempt, attempt.duration_setting("fabric_wait", 3min));
  io::CommandOutput state;
  while (co_await watch.next()) {
    state = co_await shell.run(state_command);
    // A service that waits for its turn in the boot is inactive.
    if (trim(state.out) != "activating" && trim(state.out) != "inactive") break;
  }
  reader.transcript.add(state_command, state);
  const io::CommandOutput manager = co_await reader.run("nv-fabricmanager --version");
  const io::CommandOutput driver = co_await reader.run(loaded_driver_command);
  CheckMeasurement checks{.tests = {judge_versions(manager, driver), judge_state(state)}};
  co_return reader.measured(std::move(checks));
}

}  // namespace podwave::adapters::nvidia
