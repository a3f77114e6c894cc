#include "cli/app/world.hpp"

#include <fmt/core.h>

#include "adapters/transports/transports.hpp"
#include "cli/exit_code.hpp"
#include "cli/render/layout.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {
namespace {

class RealWorld : public World {
 public:
  explicit RealWorld(const Fleet& fleet)
      : runtime_(io::make_real_runtime(fleet.clock)),
        http_(io::make_https_client(*runtime_, fleet.trust.ca_file)),
        ssh_(io::make_ssh_client(*runtime_, fleet.trust.known_hosts)),
        programs_(io::make_local_programs(*runtime_)),
        adapters_(make_adapters(fleet, {*runtime_, *http_, *ssh_, *programs_, read_password})) {}
  ~RealWorld() override { runtime_->shutdown(); }

  [[nodiscard]] Instant now() const override { return runtime_->now(); }
  Adapters& adapters() override { return *adapters_; }

 private:
  std::unique_ptr<io::Runtime> runtime_;
  std::unique_ptr<io::Http> http_;
  std::unique_ptr<io::Ssh> ssh_;
  std::unique_ptr<io::Programs> programs_;
  std::unique_ptr<Adapters> adapters_;
};

}  // namespace

std::unique_ptr<World> make_real_world(const Fleet& fleet) {
  return std::make_unique<RealWorld>(fleet);
}

Observations scan(World& world, const Profiles& profiles, std::span<const DeviceId> devices) {
  Observations observations;
  world.adapters().scan(devices, profiles,
                        [&](DeviceId device, Observation seen) { observations[device] = std::move(seen); });
  return observations;
}

void require_read(const Fleet& fleet, const Observations& observations, std::string_view consequence) {
  NamesByText causes;
  std::size_t unread = 0;
  for (const auto& [device, seen] : observations) {
    if (seen.state == Observation::State::read) continue;
    causes.add(seen.error, fleet[device].name);
    ++unread;
  }
  if (causes.empty()) return;
  throw DeviceTrouble{as_message(fmt::format("{} could not be read, so {}:", count_of(unread, "device"), consequence),
                                 causes.lines(Tone::plain),
                                 "Mend that, or plan without them: select other pods, or give them `state: repair`.")};
}

}  // namespace podwave::cli
