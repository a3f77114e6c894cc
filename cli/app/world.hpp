#pragma once

#include <memory>
#include <span>

#include "adapters/device_adapters.hpp"
#include "plans/planner/planner.hpp"

namespace podwave::db {
class Pins;
}

namespace podwave::cli {

/// A fleet's adapters with the time and the transports under them, real or rehearsed.
class World : public Clock {
 public:
  virtual Adapters& adapters() = 0;
};

/// That of a process which holds a lease.
class MemberWorld : public World {
 public:
  DeviceAdapters& adapters() override = 0;
};

/// It sends nothing once `may_send` says no. The fleet and the pins outlive it.
std::unique_ptr<MemberWorld> make_member_world(const Fleet& fleet, db::Pins& pins, std::function<bool()> may_send);

class Site;

/// Over the network, at the fleet's clock rate. Workers read their own devices. The site outlives it.
std::unique_ptr<World> make_real_world(Site& site);
/// The same for one pass over the devices, which has no use for the connections and TLS sessions of those it has read.
std::unique_ptr<World> make_scanning_world(Site& site);

Observations scan(World& world, const Profiles& profiles, std::span<const DeviceId> devices);

/// Throws DeviceTrouble, naming each device and its cause, unless all were read whole.
void require_read(const Fleet& fleet, const Observations& observations, std::string_view consequence);

}  // namespace podwave::cli
