#pragma once

#include "adapters/emulator/amd/instinct.hpp"
#include "tests/adapters/rig.hpp"

namespace podwave::test {

using emulator::InstinctQuirk;
constexpr auto helios = emulator::Model::helios;
constexpr auto ubb = emulator::Model::mi355x_ubb;

/// A drained Helios pod of two trays and two switches, or one MI355X server.
struct AmdRig : DrainedRig {
  template <class... Quirks>
  explicit AmdRig(emulator::Model model, Quirks... quirks)
      : DrainedRig(RigSpec{.model = model, .oddities = emulator::Oddities::of(quirks...)}) {}
  AmdRig(emulator::Model model, emulator::Defect defect)
      : DrainedRig(RigSpec{.model = model, .adjust = with_defect("c1", defect)}) {}

  /// A step of c1.
  Action step(const std::string& name, const std::string& component = {}) {
    return action("compute." + name, "c1", component);
  }
  Verdict verdict_of(const Action& one, Marks earlier = {}) {
    return judged(*one.step->gate, succeed(one), std::move(earlier));
  }
  /// Up to the wait for the GPUs.
  void reboot() {
    succeed(step("shutdown"));
    succeed(step("boot"));
  }
  void update_driver() {
    succeed(step("driver", "compute.driver"));
    reboot();
  }
  /// From now on, in what the commands with `text` print.
  void replace(const std::string& text, const std::string& from, const std::string& to) {
    shell.edit = [=](const std::string& command, io::CommandResult& result) {
      if (!result || command.find(text) == std::string::npos) return;
      const auto at = result->out.find(from);
      if (at != std::string::npos) result->out.replace(at, from.size(), to);
    };
  }
};

}  // namespace podwave::test
