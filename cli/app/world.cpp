#include "cli/app/world.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/io/leash.hpp"
#include "adapters/transports/transports.hpp"
#include "cli/app/site.hpp"
#include "cli/campus/distant_adapters.hpp"
#include "cli/exit_code.hpp"
#include "cli/render/device_troubles.hpp"
#include "cli/render/layout.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {
namespace {

using PinSource = std::function<db::Pins&()>;

std::unique_ptr<io::Http> https_client_of(const Fleet& fleet, PinSource pins, io::Runtime& runtime,
                                          const io::Limits& limits) {
  if (!fleet.trust.pin_on_first_use) return io::make_https_client(runtime, fleet.trust.ca_file, limits);
  // Nothing is kept in memory, so a pin that `podwave trust` replaces counts from the next request.
  const auto pin_of = [&fleet, pins = std::move(pins)](const Address& address, const std::string& presented) {
    return pins().pin_if_first(address, presented, fleet.clock.now());
  };
  return io::make_pinning_https_client(runtime, pin_of, limits);
}

class RealWorld : public MemberWorld {
 public:
  RealWorld(const Fleet& fleet, PinSource pins, const io::Limits& limits, std::function<bool()> may_send = {})
      : runtime_(io::make_real_runtime(fleet.clock)),
        http_(https_client_of(fleet, std::move(pins), *runtime_, limits)),
        ssh_(io::make_ssh_client(*runtime_, fleet.trust.known_hosts, limits)),
        programs_(io::make_local_programs(*runtime_, limits)) {
    if (may_send) leash_.emplace(*http_, *ssh_, *programs_, std::move(may_send));
    adapters_ = leash_ ? make_device_adapters(fleet, {*runtime_, *leash_, *leash_, *leash_, read_password})
                       : make_device_adapters(fleet, {*runtime_, *http_, *ssh_, *programs_, read_password});
  }
  ~RealWorld() override {
    adapters_->close();
    runtime_->shutdown();
  }

  [[nodiscard]] Instant now() const override { return runtime_->now(); }
  DeviceAdapters& adapters() override { return *adapters_; }

 private:
  std::unique_ptr<io::Runtime> runtime_;
  std::unique_ptr<io::Http> http_;
  std::unique_ptr<io::Ssh> ssh_;
  std::unique_ptr<io::Programs> programs_;
  std::optional<io::Leash> leash_;
  std::unique_ptr<DeviceAdapters> adapters_;
};

class WorldWithWorkers : public World {
 public:
  WorldWithWorkers(const Site& site, std::unique_ptr<MemberWorld> own)
      : own_(std::move(own)),
        adapters_(make_distant_adapters(site.fleet(), site.workers_by(), site_database(), own_->adapters())) {}

  [[nodiscard]] Instant now() const override { return own_->now(); }
  Adapters& adapters() override { return *adapters_; }

 private:
  std::unique_ptr<MemberWorld> own_;
  std::unique_ptr<Adapters> adapters_;
};

std::unique_ptr<World> world_of(Site& site, const io::Limits& limits) {
  auto own = std::make_unique<RealWorld>(
      site.fleet(), [&site]() -> db::Pins& { return site.database().pins(); }, limits);
  if (site.workers_by().empty()) return own;
  site.database();
  return std::make_unique<WorldWithWorkers>(site, std::move(own));
}

}  // namespace

std::unique_ptr<MemberWorld> make_member_world(const Fleet& fleet, db::Pins& pins, std::function<bool()> may_send) {
  return std::make_unique<RealWorld>(
      fleet, [&pins]() -> db::Pins& { return pins; }, io::Limits{}, std::move(may_send));
}

std::unique_ptr<World> make_real_world(Site& site) {
  return world_of(site, io::Limits{});
}

std::unique_ptr<World> make_scanning_world(Site& site) {
  // The transports' shares of this still hold all the devices that are being read.
  constexpr std::size_t open_files = 4096;
  return world_of(site, {.open_files = std::min(io::claim_open_files(), open_files), .tls_sessions = open_files / 4});
}

Observations scan(World& world, const Profiles& profiles, std::span<const DeviceId> devices) {
  Observations observations;
  world.adapters().scan(devices, profiles,
                        [&](DeviceId device, Observation seen) { observations[device] = std::move(seen); });
  return observations;
}

void require_read(const Fleet& fleet, const Observations& observations, std::string_view consequence) {
  DeviceTroubles causes;
  std::size_t unread = 0;
  for (const auto& [device, seen] : observations) {
    if (seen.state == Observation::State::read) continue;
    causes.add(seen.error, fleet[device]);
    ++unread;
  }
  if (causes.empty()) return;
  throw DeviceTrouble{as_message(fmt::format("{} could not be read, so {}:", count_of(unread, "device"), consequence),
                                 causes.lines(Tone::plain),
                                 "Mend that, or plan without them: select other pods, or give them `state: repair`.")};
}

}  // namespace podwave::cli
