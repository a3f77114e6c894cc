#pragma once

#include "orchestrator/gates/findings.hpp"
#include "orchestrator/gates/judge.hpp"

// The judge of each kind of measurement. `judge` chooses among them.
namespace podwave {

Verdict judge_health(const HealthMeasurement& health, const Standard& standard);
Verdict judge_links(const LinkMeasurement& links, const Standard& standard);
Verdict judge_bandwidth(const BandwidthMeasurement& bandwidth, const Standard& standard);
Verdict judge_baseline(const BandwidthMeasurement& bandwidth, const Standard& standard);
Verdict judge_hazards(const HazardMeasurement& hazards, const Standard& standard);
Verdict judge_stress(const StressMeasurement& stress, const Standard& standard);

void check_hazards(const HazardMeasurement& hazards, const Standard& standard, Findings& findings);

}  // namespace podwave
