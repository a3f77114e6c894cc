#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "orchestrator/executor.hpp"
#include "plans/base/secret.hpp"
#include "plans/fleet.hpp"
#include "plans/plan.hpp"

namespace podwave {

namespace io {
class Runtime;
class Http;
class Ssh;
class Programs;
}  // namespace io

/// All that the adapters know of the world. It outlives them.
struct Outside {
  io::Runtime& runtime;
  io::Http& http;
  io::Ssh& ssh;
  io::Programs& programs;
  /// Called once per credential. Throws InputError if the password cannot be had.
  std::function<Secret(const Credential&)> password_of;
};

/// Reads `password_file`, less its last line break.
Secret read_password(const Credential& credential);

/// The operations that profiles may name.
const Operations& known_operations();

/// A fleet's devices and schedulers, through their real protocols. Destroyed after the runtime's `shutdown`.
class Adapters : public Executor {
 public:
  /// Reads the devices' inventories, many at a time, and changes nothing. `found` is called once for each.
  virtual void scan(std::span<const DeviceId> devices, const Profiles& profiles,
                    const std::function<void(DeviceId, Observation)>& found) = 0;
  /// Read-only checks beyond a scan, of what updating these devices needs: logins that a scan does not use, sudo,
  /// and a scheduler that knows the nodes. Returns a line per problem, naming the device or scheduler and the cause.
  virtual std::vector<std::string> check_access(std::span<const DeviceId> devices) = 0;
  /// Read-only checks that these devices have the tools and the disk space for the plan's changes. A line per problem.
  virtual std::vector<std::string> check_readiness(const Plan& plan, std::span<const DeviceId> devices) = 0;
  /// Reads a device's logs and changes nothing: text by file name. What cannot be read is said in its file.
  virtual std::map<std::string, std::string> collect_logs(DeviceId device, const Profile& profile) = 0;
  /// Reads every scheduler, and waits for the answer.
  virtual Workload workload() = 0;
  /// A line for each notice that could not be delivered since the last call. With `wait`, first gives those under way
  /// a few seconds.
  virtual std::vector<std::string> undelivered_notices(bool wait) = 0;
  /// Drops the running actions, and logs out of the devices within a few seconds. Comes before the runtime's
  /// `shutdown`.
  virtual void close() = 0;
};

std::unique_ptr<Adapters> make_adapters(const Fleet& fleet, Outside outside);

}  // namespace podwave
