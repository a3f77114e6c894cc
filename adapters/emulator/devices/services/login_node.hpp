#pragma once

#include "adapters/emulator/devices/services/slurm_commands.hpp"
#include "adapters/emulator/shell/machine.hpp"
#include "adapters/emulator/world.hpp"

namespace podwave::emulator {

/// A host with Slurm's commands, whose user is a Slurm operator.
class LoginNode final : public shell::Software {
 public:
  explicit LoginNode(World& world);

  void add_node(ComputeTray& tray);
  shell::Machine& machine() { return machine_; }
  [[nodiscard]] bool has_program(std::string_view name) const override;
  shell::Job start(shell::Call& call) override;

 private:
  int scontrol(shell::Call& call);
  int show(shell::Call& call, bool on_one_line) const;
  int update(shell::Call& call);

  World& world_;
  Nodes nodes_;
  shell::Machine machine_;
};

}  // namespace podwave::emulator
