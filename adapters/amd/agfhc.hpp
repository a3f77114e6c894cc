#pragma once

#include "adapters/amd/reader.hpp"

namespace podwave::adapters::amd {

/// Runs AMD's field health check as a job, as the settings `agfhc`, `agfhc_program` and `recipe` say.
io::Task<TestResult> run_agfhc(Attempt& attempt, Reader& reader);

/// `results` is the text of its results.json, or empty.
TestResult parse_agfhc(const io::CommandOutput& output, std::string_view results);

/// Its program, if the settings require it.
std::vector<std::string> agfhc_tools(std::string_view use, std::string_view program);

}  // namespace podwave::adapters::amd
