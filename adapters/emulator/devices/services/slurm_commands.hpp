#pragma once

#include <map>

#include "adapters/emulator/shell/call.hpp"
#include "adapters/emulator/world.hpp"

// Slurm's commands other than `scontrol`.
namespace podwave::emulator {

using Nodes = std::map<std::string_view, ComputeTray*>;

int squeue(World& world, const Nodes& nodes, shell::Call& call);
int sinfo(const Nodes& nodes, shell::Call& call);
int scancel(World& world, shell::Call& call);

}  // namespace podwave::emulator
