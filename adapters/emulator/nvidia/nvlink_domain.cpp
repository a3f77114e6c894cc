#include "adapters/emulator/nvidia/nvlink_domain.hpp"

#include "adapters/emulator/devices/compute_tray.hpp"
#include "adapters/emulator/nvidia/quirks.hpp"

namespace podwave::emulator {

std::optional<int> NvlinkDomain::configuration() const {
  if (!has_controller_ || pod_.world().now() < configured_at_) return {};
  return switch_restarts_;
}

void NvlinkDomain::note_switch_restart(Instant back_at) {
  ++switch_restarts_;
  last_switch_back_at_ = std::max(last_switch_back_at_, back_at);
  configured_at_ = last_switch_back_at_ + luck_.vary(benchmark::fabric_configuration);
}

void NvlinkDomain::on_power_on(const ComputeTray& tray) {
  members_.resize(pod_.trays().size());
  members_[tray.index()].configuration = tray.has(TrayQuirk::never_joins_fabric) ? std::nullopt : configuration();
}

void NvlinkDomain::on_boot(const ComputeTray& tray) {
  members_[tray.index()].joins_at = tray.now() + pod_.trays()[tray.index()]->host().luck().vary(benchmark::fabric_join);
}

bool NvlinkDomain::holds(const ComputeTray& tray) const {
  const Member member = members_.empty() ? Member() : members_[tray.index()];
  return member.configuration && member.configuration == configuration() && tray.now() >= member.joins_at;
}

}  // namespace podwave::emulator
