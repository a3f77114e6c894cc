#pragma once

#include <span>

#include "adapters/emulator/site.hpp"
#include "cli/render/console.hpp"

namespace boost::json {
class array;
}

namespace podwave::cli {

Lines describe_truth(std::span<const emulator::DeviceTruth> devices);
Lines describe_violations(std::span<const emulator::Violation> violations);

Lines describe_jobs(const emulator::JobLedger& jobs);

boost::json::object jobs_json(const emulator::JobLedger& jobs);
boost::json::object truth_json(const emulator::DeviceTruth& device);
boost::json::array violations_json(std::span<const emulator::Violation> violations);

}  // namespace podwave::cli
