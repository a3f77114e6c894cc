#include "adapters/host/arrival.hpp"

#include <fmt/core.h>

#include "adapters/access/watch.hpp"
#include "adapters/host/order.hpp"
#include "adapters/host/shell.hpp"

namespace podwave::adapters::host {

io::Task<Success> await_driver(Attempt& attempt) {
  std::string command = "cat /dev/null";
  for (const PackageSettings& driver : drivers_of(*attempt.action().profile, attempt.device().role)) {
    command += fmt::format(" /sys/module/{}/version", driver.module);
  }
  Shell shell{attempt, os_of(attempt.device())};
  Watch watch = Watch::for_state(attempt, attempt.action().allowed);
  while (co_await watch.next()) {
    const Output versions = co_await shell.try_run(command);
    if (versions && versions->status == 0) co_return Success();
  }
  co_return noted("no driver was loaded in " + format_duration(attempt.action().allowed));
}

io::Task<> await_late_driver(Attempt& attempt) {
  const bool may_be_late = attempt.peers().fleet().hooks.contains(Moment::external_install);
  if (may_be_late) co_await await_driver(attempt);
}

}  // namespace podwave::adapters::host
