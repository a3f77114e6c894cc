#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "adapters/emulator/devices/compute_tray.hpp"
#include "adapters/emulator/devices/pod.hpp"
#include "adapters/emulator/nvidia/quirks.hpp"
#include "adapters/emulator/nvidia/tools.hpp"
#include "adapters/emulator/to_number.hpp"
#include "plans/base/text.hpp"

namespace podwave::emulator {
namespace {

using namespace std::chrono_literals;

// DCGM's return codes, modulo 256.
constexpr int no_such_test = 198;
constexpr int already_running = 217;
constexpr int test_failed = 226;
constexpr int no_host_engine = 235;
constexpr int timed_out = 245;
constexpr int bad_parameter = 255;

constexpr std::string_view dcgm_version = "4.4.1";

struct Test {
  std::string_view name;
  std::string_view category;
  int level;
  Duration takes;
};

constexpr std::string_view power_test = "targeted_power";
constexpr std::string_view link_test = "nvbandwidth";

/// The software test is part of every run. Level 2 adds up to the benchmark's health check.
constexpr std::array tests{
    Test{"software", "Deployment", 1, 0s},
    Test{"memory", "Hardware", 2, benchmark::health_check / 2},
    Test{"pcie", "Integration", 2, benchmark::health_check / 2},
    Test{"diagnostic", "Hardware", 3, 5min},
    Test{link_test, "Hardware", 3, benchmark::link_test},
    Test{"memory_bandwidth", "Stress", 3, 1min},
    Test{"targeted_stress", "Stress", 3, 2min},
    Test{power_test, "Stress", 3, 2min},
};

struct Run {
  std::vector<Test> tests;
  int target_watts = 0;
  std::vector<std::string> skipped;
};

bool choose_tests(std::string_view asked, Run& run) {
  const int level = to_number<int>(asked).value_or(0);
  const auto names = split(asked, ',');
  for (const Test& test : tests) {
    if (test.level <= std::max(level, 1) || std::ranges::count(names, test.name) > 0) run.tests.push_back(test);
  }
  if (level != 0) return level >= 1 && level <= tests.back().level;
  return std::ranges::all_of(names,
                             [](std::string_view name) { return std::ranges::count(tests, name, &Test::name) > 0; });
}

bool apply_parameter(std::string_view parameter, Run& run) {
  const std::size_t dot = parameter.find('.');
  const std::size_t sign = parameter.find('=');
  if (sign == std::string_view::npos || dot > sign) return false;
  const std::string_view test = parameter.substr(0, dot);
  const std::string_view key = parameter.substr(dot + 1, sign - dot - 1);
  const std::string_view value = parameter.substr(sign + 1);
  if (std::ranges::count(tests, test, &Test::name) == 0) return false;
  if (key == "is_allowed") {
    const bool is_allowed = equal_ignoring_case(value, "true");
    if (!is_allowed) run.skipped.emplace_back(test);
    return is_allowed || equal_ignoring_case(value, "false");
  }
  const auto number = to_number<double>(value);
  if (test != power_test || !number || std::isnan(*number) || *number <= 0 || *number > 1e6) return false;
  if (key == "target_power") run.target_watts = static_cast<int>(*number);
  if (key == "test_duration" && run.tests.back().name == power_test) run.tests.back().takes = scaled(1s, *number);
  return key == "test_duration" || key == "target_power" || key == "target_power_min_ratio";
}

struct Verdict {
  std::string_view status = "Pass";
  std::string warning;
};

Verdict failure(std::string_view text, int error_id) {
  return {"Fail", fmt::format(R"(,"warnings":[{{"warning":"{}","error_id":{},"error_category":0,"error_severity":2}}])",
                              text, error_id)};
}

/// At the end of a test.
Verdict exercise(Host& host, std::string_view test, Duration took, bool was_in_fabric) {
  Gpus& gpus = host.gpus();
  if (test == "memory" && !gpus.test_memory()) return failure("Detected a volatile double-bit ECC error.", 4);
  if (test == "memory" && host.tray().has(TrayQuirk::dcgm_skips)) return {"Skip"};
  if (test == "memory" && host.tray().has(TrayQuirk::dcgm_warning)) {
    return {"Pass", failure("Error using CUDA API cuMemAlloc: out of memory.", 26).warning};
  }
  if (test == "pcie" && host.tray().suffers(BadRelease::tray_1_in_20)) {
    return failure("The bandwidth between the host and the GPU is below the minimum.", 38);
  }
  if (test == power_test && gpus.trouble()) return failure("The GPU's clocks were lowered by a hardware slowdown.", 46);
  if (test != link_test) return {};
  if (!was_in_fabric || !host.is_in_fabric()) return failure("The GPU's NVLinks are down.", 70);
  gpus.carry_traffic(took);
  return {};
}

std::string test_report(const Host& host, const Test& test, const Verdict& verdict) {
  std::string results;
  for (int gpu = 0; gpu < host.gpus().count(); ++gpu) {
    add_item(results, fmt::format(R"({{"entity_group":"GPU","entity_group_id":1,"entity_id":{},"status":"{}"{}}})", gpu,
                                  verdict.status, verdict.warning));
  }
  return fmt::format(R"({{"name":"{}","results":[{}],"test_summary":{{"status":"{}"}}}})", test.name, results,
                     verdict.status);
}

std::string run_report(const Host& host, const std::map<std::string_view, std::string>& reports) {
  std::string categories;
  for (const auto& [category, listed] : reports) {
    add_item(categories, fmt::format(R"({{"category":"{}","tests":[{}]}})", category, listed));
  }
  std::string entities;
  for (int gpu = 0; gpu < host.gpus().count(); ++gpu) {
    add_item(entities, fmt::format(R"({{"device_id":"{}","entity_id":{}}})", host.gpus().model().device_id, gpu));
  }
  return fmt::format(R"({{"DCGM Diagnostic":{{"test_categories":[{}]}},)"
                     R"("entity_groups":[{{"entities":[{}],"entity_group":"GPU","entity_group_id":1}}],)"
                     R"("metadata":{{"Driver Version Detected":{},"version":"{}"}}}})"
                     "\n",
                     categories, entities, json_string(host.tray().version_of("driver")), dcgm_version);
}

int cannot_run(const shell::Call& call, int status, std::string_view cause) {
  call.print(fmt::format(R"({{"DCGM Diagnostic":{{"version":"{}","runtime_error":{}}}}})"
                         "\n",
                         dcgm_version, json_string(cause)));
  return status;
}

shell::Job diagnose(Host& host, shell::Call& call, Run run, Duration timeout) {
  ComputeTray& tray = host.tray();
  const Instant began = tray.now();
  const double spread = host.luck().spread();
  const Host::Diagnostic diagnostic(host);
  std::map<std::string_view, std::string> reports;
  bool has_failed = false;
  bool has_exercised = false;
  for (const Test& test : run.tests) {
    Verdict verdict;
    if (test.level == 1) {
      if (host.gpus().has_lost_one()) verdict = failure("The driver finds fewer GPUs than the host has.", 13);
    } else if (has_failed || std::ranges::count(run.skipped, test.name) > 0) {
      verdict.status = "Skip";
    } else {
      const bool was_in_fabric = host.is_in_fabric();
      const bool is_power_test = test.name == power_test;
      const Duration takes = is_power_test ? test.takes : scaled(test.takes, spread);
      const Duration left = timeout - (tray.now() - began);
      host.gpus().set_load(is_power_test ? run.target_watts : 0);
      co_await call.machine->sleep(std::min(takes, left));
      if (takes >= left) co_return cannot_run(call, timed_out, "The diagnostic timed out.");
      has_exercised = true;
      verdict = exercise(host, test.name, takes, was_in_fabric);
    }
    has_failed = has_failed || verdict.status == "Fail";
    add_item(reports[test.category], test_report(host, test, verdict));
  }
  if (has_exercised) host.wear();
  call.print(run_report(host, reports));
  if (has_failed) co_return test_failed;
  if (has_exercised) diagnostic.pass();
  co_return 0;
}

}  // namespace

shell::Job dcgmi(Host& host, shell::Call& call) {
  using shell::ended_with;
  const std::string subsystem = call.take();
  const auto asked = call.take_value("-r --run");
  const auto parameters = call.take_value("-p --parameters");
  const auto timeout = to_number<unsigned>(call.take_value("-t --timeout").value_or("0"));
  if (subsystem != "diag" || !call.take_flag("-j --json") || !asked || !timeout || !call.arguments.empty()) {
    return ended_with(call.reject(bad_parameter, call.arguments.empty() ? subsystem : call.take()));
  }
  if (!host.is_service_active("nvidia-dcgm") || !host.does_driver_match()) {
    return ended_with(cannot_run(call, no_host_engine, "Unable to connect to the host engine."));
  }
  Run run{.target_watts = host.gpus().model().stress_watts};
  if (!choose_tests(*asked, run)) return ended_with(cannot_run(call, no_such_test, "No such test: " + *asked));
  const std::string settings = parameters.value_or("");
  for (const std::string_view parameter : split(settings, ';')) {
    if (parameter.empty() || apply_parameter(parameter, run)) continue;
    return ended_with(cannot_run(call, bad_parameter, fmt::format("Invalid parameter: {}", parameter)));
  }
  if (host.is_diagnosing()) {
    return ended_with(cannot_run(call, already_running, "A diagnostic is already running."));
  }
  if (run.tests.size() > 1) {
    host.tray().judge_disruption("a diagnostic load");
    host.tray().record(Effect::Kind::load, *asked);
  }
  return diagnose(host, call, std::move(run), *timeout == 0 ? Duration::max() : std::chrono::seconds(*timeout));
}

}  // namespace podwave::emulator
