#include "adapters/emulator/servers/intake.hpp"

#include <algorithm>
#include <utility>

namespace podwave::emulator {

void UploadBuilder::add(std::string_view bytes) {
  upload_.size += bytes.size();
  upload_.head += bytes.substr(0, Upload::head_size - upload_.head.size());
  hasher_.add(bytes);
}

Upload UploadBuilder::finish() {
  upload_.digest = [digest = std::exchange(hasher_, {}).finish()] { return digest; };
  return std::exchange(upload_, {});
}

Intake::Intake(io::Runtime& runtime, Endpoints& endpoints, std::string host, Service service)
    : runtime_(runtime),
      endpoints_(endpoints),
      host_(std::move(host)),
      service_(service),
      start_(runtime.now()),
      bytes_per_second_(std::max(endpoints.begin_upload(host_, service), 1.0)) {}

Intake::~Intake() {
  endpoints_.end_upload(host_, service_);
}

io::Task<bool> Intake::take(std::uint64_t bytes) {
  taken_ += bytes;
  // Counted from the start, so that late wake-ups do not add up.
  const Instant due = start_ + scaled(std::chrono::seconds{1}, static_cast<double>(taken_) / bytes_per_second_);
  co_await runtime_.sleep_until(due);
  co_return endpoints_.is_listening(host_, service_);
}

}  // namespace podwave::emulator
