#include "adapters/nvidia/domain.hpp"

#include "adapters/host/job_commands.hpp"
#include "adapters/host/order.hpp"
#include "adapters/host/shell.hpp"
#include "adapters/nvidia/smi.hpp"

namespace podwave::adapters::nvidia {
namespace {

using namespace std::chrono_literals;

/// nvidia-smi hangs on a wedged driver.
io::Task<io::CommandOutput> query(host::Shell& shell, std::string_view fields) {
  return shell.run(host::time_limited(30s, query_command(fields), 5s));
}

}  // namespace

io::Task<> probe_domain(Probing probing) {
  // The host did not answer the probe before.
  if (!probing.found.inventory.contains(host::kernel_entry)) co_return;
  host::Shell shell{probing.errand, os_of(probing.device)};
  io::CommandOutput output = co_await query(shell, domain_fields);
  if (unknown_field(output)) output = co_await query(shell, "index");
  add_domain(output.out, probing.found);
}

}  // namespace podwave::adapters::nvidia
