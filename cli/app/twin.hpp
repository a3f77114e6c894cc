#pragma once

#include "adapters/emulator/site.hpp"
#include "cli/app/wiretap.hpp"
#include "cli/app/world.hpp"
#include "cli/commands/emulation.hpp"

namespace podwave::cli {

/// Tells emulated racks how to misbehave, and which limits to hold their controller to.
void set_conditions(emulator::SiteSpec& spec, const FaultOptions& faults, const Policy& policy, const Fleet& fleet);

/// An emulated copy of a site, in this process and on virtual time, under an emulated Slurm and Prometheus.
class Twin : public World {
 public:
  /// The same names and ids as the site's, and none of its addresses, secrets, bastions, hooks, recipients or
  /// queries.
  [[nodiscard]] virtual const Fleet& fleet() const = 0;
  virtual emulator::Site& racks() = 0;
};

/// A device starts on what it was last seen to run, or else on the release's nearest `previous`.
/// Throws InputError for a selected pod whose platform has no emulated rack. A wiretap outlives the twin.
std::unique_ptr<Twin> make_twin(const PlanRequest& request, const Observations& last_seen, const FaultOptions& faults,
                                Instant start, Wiretap* wiretap = nullptr);

}  // namespace podwave::cli
