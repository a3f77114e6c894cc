#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "adapters/io/shell.hpp"
#include "orchestrator/measurements.hpp"

namespace podwave::adapters::nvidia {

/// The tests that `dcgmi diag -r RUN` must pass, by DCGM 4's names. Nothing unless it is a level or a list of names.
std::optional<std::vector<std::string>> dcgm_tests_of(std::string_view run);

std::string dcgm_command(std::string_view run);

/// Reads `dcgmi diag -j` of DCGM 3 or 4: every test that was asked for, and any other that ran. A test's result is
/// the worst of its GPUs'. Nothing if the output makes no sense.
std::optional<std::vector<TestResult>> parse_dcgm(const io::CommandOutput& output,
                                                  const std::vector<std::string>& asked);

}  // namespace podwave::adapters::nvidia
