#pragma once

#include <chrono>

// The time of day, kept from jumping: a step of the host's clock would cut bakes, stress tests and deadlines short,
// or stall them.
namespace podwave {

/// The host's clock as it was first read, plus the time that has truly passed since.
std::chrono::system_clock::time_point steady_now();

/// How far the host's clock has been set ahead of `steady_now`. Negative if it was set back.
std::chrono::milliseconds host_clock_lead();

/// Has `steady_now` agree with the host's clock again. Only for when nothing is being timed.
void follow_host_clock();

}  // namespace podwave
