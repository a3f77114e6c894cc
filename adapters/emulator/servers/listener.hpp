#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "adapters/io/runtime.hpp"
#include "plans/base/files.hpp"

namespace podwave::emulator {

struct Caller {
  std::unique_ptr<Descriptor> socket;
  /// The address that was called, which names the emulated host.
  std::string host;
};

/// One port on every address of 127.0.0.0/8, and on no other.
class Listener {
 public:
  /// Throws InputError if the port cannot be had.
  explicit Listener(std::uint16_t port);

  io::Task<> accept_forever(io::Runtime& runtime, std::function<void(Caller)> take) const;

 private:
  Descriptor socket_;
};

}  // namespace podwave::emulator
