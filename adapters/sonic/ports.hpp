#pragma once

#include <string>

#include "adapters/access/attempt.hpp"
#include "adapters/sonic/tray.hpp"

namespace podwave::adapters::sonic {

/// Keeps the state of the tray's ports on the tray, for its next image to be held to, and returns it. Needs an intent.
io::Task<Ports> note_ports(Tray& tray, Instant now, bool keep_earlier);
/// When the tray's note was taken, if it has one.
io::Task<std::optional<Instant>> time_of_note(Tray& tray);

/// One comparison with that note. Its `output` is what the tray printed.
struct PortCheck {
  TestResult result;
  std::string output;
};
io::Task<PortCheck> check_ports(Errand& errand, const Device& device);

/// Why the other switch trays could not carry the pod's traffic without this one. Empty if they could.
io::Task<std::string> find_missing_plane(Errand& errand, const Device& device);

/// `sonic.ports`.
io::Task<Success> measure_ports(Attempt& attempt);
/// `sonic.fabric_ready`.
io::Task<Success> await_fabric(Attempt& attempt);

}  // namespace podwave::adapters::sonic
