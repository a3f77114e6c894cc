#pragma once

#include "orchestrator/records.hpp"

// What an answer to the fleet file's `interruptions` query says.
namespace podwave {

std::vector<Interruption> interruptions_in(const Finding& finding, const Prometheus& server);
/// Empty if the answer can be gone by.
std::string why_no_interruptions(const Finding& finding);

}  // namespace podwave
