#include "plans/policy.hpp"

#include <algorithm>

namespace podwave {

std::size_t Limit::of(std::size_t whole) const {
  if (!share) return count.value_or(whole);
  const std::size_t part = std::max<std::size_t>(share->of_rounded_down(whole), 1);
  return std::min(part, count.value_or(part));
}

OnFail Policy::on_fail(Gate gate) const {
  switch (gate) {
    case Gate::before:
      return on_before_fail;
    case Gate::health:
      return on_health_fail;
    case Gate::links:
      return on_links_fail;
    case Gate::stress:
      return on_stress_fail;
    case Gate::performance:
      return performance.on_fail;
    case Gate::interruptions:
      return interruptions.on_fail;
    case Gate::site:
    case Gate::versions:
      break;
  }
  return OnFail::rollback;
}

const WaveRule* Policy::wave(std::string_view name) const {
  static const WaveRule of_the_holdback{.name = std::string{holdback_wave}};
  if (name == holdback_wave) return &of_the_holdback;
  const auto found = std::ranges::find(waves, name, &WaveRule::name);
  return found == waves.end() ? nullptr : &*found;
}

std::vector<WaveRule> Policy::default_waves() {
  using namespace std::chrono_literals;
  return {{.name = "canary", .pods = 1, .per_platform = true, .bake = 1h},
          {.name = "early", .up_to = Share{200}, .bake = 1h},
          {.name = "tenth", .up_to = Share{1000}, .bake = 30min},
          {.name = "rest", .up_to = hundred_percent}};
}

}  // namespace podwave
