#include "adapters/emulator/servers/intake.hpp"

#include <algorithm>

namespace podwave::emulator {

void append(Upload& upload, std::string_view bytes) {
  upload.size += bytes.size();
  upload.head += bytes.substr(0, Upload::head_size - upload.head.size());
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
