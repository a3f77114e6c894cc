#include "cli/render/device_troubles.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>

namespace podwave::cli {

void DeviceTroubles::add(const std::string& text, const Device& device) {
  std::string general = text;
  const auto leave_out = [&general](const Address& address, std::string_view side) {
    boost::replace_all(general, to_string(address), fmt::format("its {} on port {}", side, address.port));
  };
  if (device.bmc) leave_out(device.bmc->https(), "BMC");
  if (device.os) {
    leave_out(device.os->https(), "OS");
    leave_out(device.os->ssh(), "OS");
  }
  exact_.add(text, device.name);
  without_addresses_.add(general, device.name);
}

Lines DeviceTroubles::lines(Tone tone) const {
  return (exact_.texts() > lines_in_short_list ? without_addresses_ : exact_).lines(tone);
}

}  // namespace podwave::cli
