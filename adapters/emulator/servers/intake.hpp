#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "adapters/emulator/endpoints.hpp"
#include "adapters/io/runtime.hpp"

namespace podwave::emulator {

/// Counts the bytes, and keeps them while the head has room.
void append(Upload& upload, std::string_view bytes);

/// An upload for as long as a host takes it in.
class Intake {
 public:
  Intake(io::Runtime& runtime, Endpoints& endpoints, std::string host, Service service);
  ~Intake();
  Intake(const Intake&) = delete;
  Intake& operator=(const Intake&) = delete;

  /// Waits until the host has taken in this many more bytes. False if it has gone down meanwhile.
  io::Task<bool> take(std::uint64_t bytes);

 private:
  io::Runtime& runtime_;
  Endpoints& endpoints_;
  std::string host_;
  Service service_;
  Instant start_;
  double bytes_per_second_;
  std::uint64_t taken_ = 0;
};

}  // namespace podwave::emulator
