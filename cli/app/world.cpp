#include "cli/app/world.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/transports/transports.hpp"
#include "cli/app/site.hpp"
#include "cli/exit_code.hpp"
#include "cli/render/layout.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {
namespace {

std::unique_ptr<io::Http> https_client_of(Site& site, io::Runtime& runtime, const io::Limits& limits) {
  const Trust& trust = site.fleet().trust;
  if (!trust.pin_on_first_use) return io::make_https_client(runtime, trust.ca_file, limits);
  // Nothing is kept in memory, so a pin that `podwave trust` replaces counts from the next request.
  const auto pin_of = [&site](const Address& address, const std::string& presented) {
    return site.database().pins().pin_if_first(address, presented, site.now());
  };
  return io::make_pinning_https_client(runtime, pin_of, limits);
}

class RealWorld : public World {
 public:
  RealWorld(Site& site, const io::Limits& limits)
      : runtime_(io::make_real_runtime(site.fleet().clock)),
        http_(https_client_of(site, *runtime_, limits)),
        ssh_(io::make_ssh_client(*runtime_, site.fleet().trust.known_hosts, limits)),
        programs_(io::make_local_programs(*runtime_, limits)),
        adapters_(make_adapters(site.fleet(), {*runtime_, *http_, *ssh_, *programs_, read_password})) {}
  ~RealWorld() override {
    adapters_->close();
    runtime_->shutdown();
  }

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

std::unique_ptr<World> make_real_world(Site& site) {
  return std::make_unique<RealWorld>(site, io::Limits{});
}

std::unique_ptr<World> make_scanning_world(Site& site) {
  // The transports' shares of this still hold all the devices that are being read.
  constexpr std::size_t open_files = 4096;
  return std::make_unique<RealWorld>(
      site, io::Limits{.open_files = std::min(io::claim_open_files(), open_files), .tls_sessions = open_files / 4});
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
