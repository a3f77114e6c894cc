#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "adapters/emulator/endpoints.hpp"
#include "adapters/io/runtime.hpp"
#include "plans/base/hasher.hpp"

namespace podwave::emulator {

/// Makes an upload of bytes as they come: it counts and hashes them, and keeps them while the head has room.
class UploadBuilder {
 public:
  void add(std::string_view bytes);
  [[nodiscard]] std::uint64_t size() const { return upload_.size; }
  /// It is then ready for another.
  Upload finish();

 private:
  Upload upload_;
  Hasher hasher_;
};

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
