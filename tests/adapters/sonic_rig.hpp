#pragma once

#include "tests/adapters/helios_network.hpp"

namespace podwave::test {

/// For `die_at`, with a negative number for a death before the effect.
inline std::optional<Duration> unless_negative(int seconds) {
  return seconds < 0 ? std::nullopt : std::optional<Duration>{std::chrono::seconds{seconds}};
}

struct SonicRig : Rig {
  enum class Pod { drained, serving };

  explicit SonicRig(const RigSpec& layout = helios_network(), Pod pod = Pod::drained)
      : Rig(layout), is_serving(pod == Pod::serving) {
    if (!is_serving) succeed(action("scheduler.drain"));
  }

  Action step(const std::string& name, const std::string& tray) {
    Action made = action("switch." + name, tray, "switch.os");
    made.is_under_jobs = is_serving;
    return made;
  }
  void install(const std::string& tray) {
    succeed(step("copy", tray));
    succeed(step("install", tray));
  }
  void roll_back(const std::string& tray) {
    for (const char* name : {"switch.copy", "switch.install", "switch.restart"}) succeed(back(name, tray, "switch.os"));
  }
  /// It runs that release, and its next boot would too.
  bool stays_on(const std::string& tray, Generation generation) {
    return runs(tray, "switch.os", generation) && scan(tray).inactive.empty();
  }

  bool is_serving;
};

}  // namespace podwave::test
