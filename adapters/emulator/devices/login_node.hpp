#pragma once

#include <map>

#include "adapters/emulator/shell/machine.hpp"
#include "adapters/emulator/world.hpp"

namespace podwave::emulator {

class ComputeTray;

/// A host with Slurm's `scontrol`, whose user is a Slurm operator.
class LoginNode final : public shell::Software {
 public:
  explicit LoginNode(World& world);

  void add_node(ComputeTray& tray);
  shell::Machine& machine() { return machine_; }
  std::optional<shell::Job> start(shell::Call& call) override;

 private:
  int show(shell::Call& call, bool on_one_line) const;
  int update(shell::Call& call);

  std::map<std::string_view, ComputeTray*> nodes_;
  shell::Machine machine_;
};

}  // namespace podwave::emulator
