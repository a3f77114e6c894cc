#include "tests/simulation/setting.hpp"

#include <fmt/core.h>

namespace podwave::test {
namespace {

using namespace std::chrono_literals;

std::string one_of(Random& random, std::initializer_list<const char*> texts) {
  return draw_from(random, texts);
}

int between(Random& random, int least, int most) {
  return least + static_cast<int>(draw(random, static_cast<std::size_t>(most - least) + 1));
}

SmallPod draw_pod(Random& random, const std::string& platform, bool has_shelves) {
  return {platform,
          between(random, 2, 4),
          platform == "helios" ? 3 : between(random, 1, 2),
          has_shelves ? 2 : 0,
          {{"power", one_of(random, {"east", "west"})}}};
}

std::string draw_waves(Random& random) {
  std::string waves =
      "{name: canary, pods: 1, per: platform" + one_of(random, {"", ", bake: 10m", ", bake: 40m"}) + "}, ";
  if (random.chance(0.4)) waves += "{name: half, up_to: 60%, bake: 5m}, ";
  return fmt::format("waves: [{}{{name: rest, up_to: 100%{}}}]\n", waves,
                     random.chance(0.2) ? ", approval: manual" : "");
}

std::string draw_limits(Random& random) {
  std::string limits = "out_of_service: " + one_of(random, {"1", "2", "50%", "50% of gpus", "100%"});
  limits += ", failed_pods: " + one_of(random, {"0", "1", "100%"});
  if (random.chance(0.3)) limits += ", per_label: {power: 1}";
  if (random.chance(0.3)) limits += ", upload: " + one_of(random, {"50Mbit/s", "1Gbit/s"});
  if (random.chance(0.3)) limits += ", ramp: " + one_of(random, {"50kW/min", "100kW/min"});
  if (random.chance(0.2)) limits += ", stress_power: 60kW";
  return fmt::format("limits: {{{}}}\n", limits);
}

std::string draw_policy(Random& random) {
  std::string policy = draw_waves(random);
  policy += draw_limits(random);
  policy += fmt::format("pod: {{min_healthy_gpus: {}}}\n", one_of(random, {"100%", "66%", "50%"}));
  policy += fmt::format("staging: {}\n", one_of(random, {"under-jobs", "under-jobs", "after-drain"}));
  policy += fmt::format("order: {}\n", one_of(random, {"jobs", "inventory"}));
  policy += fmt::format("rollback: {}\n", one_of(random, {"failing-pods", "platform"}));
  if (random.chance(0.4))
    policy += fmt::format("drain: {{deadline: 30m, then: {}}}\n", one_of(random, {"evict", "skip", "pause"}));
  if (random.chance(0.1)) policy += "windows: [{from: '01:00', to: '07:00'}, {from: '09:00', to: '23:00'}]\n";
  policy += "gates:\n";
  for (const char* gate : {"before", "health", "links"})
    policy += fmt::format("  {}: {{on_fail: {}}}\n", gate, one_of(random, {"rollback", "rollback", "pause"}));
  return policy +
         fmt::format("  stress: {{sustained: 2m, pulse: 1m, on_fail: {}}}\n", one_of(random, {"rollback", "pause"}));
}

template <NamedEnum E>
E draw_enum(Random& random) {
  return static_cast<E>(draw(random, enum_names(E{}).size()));
}

}  // namespace

std::size_t draw(Random& random, std::size_t count) {
  return random.next() % count;
}

Setting draw_setting(Random& random) {
  Setting setting{.policy = draw_policy(random), .release = random.chance(0.15) ? "sprint" : "new"};
  const auto platforms = enum_names(emulator::Model{});
  const std::array kinds{draw_from(random, platforms), draw_from(random, platforms)};
  const bool has_shelves = setting.release == "sprint" || random.chance(0.2);
  setting.pods.resize(2 + draw(random, 3));
  for (SmallPod& pod : setting.pods) pod = draw_pod(random, std::string{draw_from(random, kinds)}, has_shelves);

  const double share_left_out = random.chance(0.5) ? random.between(0.2, 0.8) : 0;
  for (const char* component :
       {"compute.bmc", "compute.hmc", "compute.bios", "compute.bundle", "compute.nic", "compute.dpu", "compute.driver",
        "switch.bmc", "switch.bios", "switch.cpld", "switch.os"}) {
    if (random.chance(share_left_out)) setting.left_out.insert(component);
  }

  setting.conditions = {.faults = emulator::Faults::storm, .seed = random.next() >> 32};
  if (random.chance(0.25)) setting.conditions.bad_release = draw_enum<emulator::BadRelease>(random);
  if (random.chance(0.35)) setting.conditions.jobs = emulator::JobMix{random.between(0.5, 1), 1, 2, 10min, 2h};
  if (random.chance(0.15)) {
    const std::string tray = fmt::format("p{}-c1", 1 + draw(random, setting.pods.size()));
    setting.defects.emplace(tray, draw_enum<emulator::Defect>(random));
  }
  return setting;
}

std::string Setting::describe() const {
  std::string text = fmt::format("release {}{}", release, left_out.empty() ? "" : ", without");
  for (const std::string& component : left_out) text.append(" ").append(component);
  for (std::size_t number = 1; const SmallPod& pod : pods)
    text += fmt::format("\np{}: {}, {}+{}+{} at most", number++, pod.platform, pod.trays, pod.switches, pod.shelves);
  if (conditions.bad_release) text += fmt::format("\nthe release is bad: {}", name_of(*conditions.bad_release));
  if (conditions.jobs) text += fmt::format("\njobs keep {:.0f}% busy", 100 * conditions.jobs->busy);
  for (const auto& [device, defect] : defects) text += fmt::format("\n{} has a defect: {}", device, name_of(defect));
  return fmt::format("{}\n{}", text, policy);
}

}  // namespace podwave::test
