#pragma once

#include "adapters/emulator/devices/web/web.hpp"
#include "adapters/emulator/interruptions.hpp"

namespace podwave::emulator {

/// A Prometheus that scrapes dcgm-exporter on every compute tray. It knows a few queries, and refuses any other.
class MetricsServer final : public WebServer {
 public:
  MetricsServer(World& world, std::vector<const ComputeTray*> trays)
      : world_(world), interruptions_(world, std::move(trays)) {}

  [[nodiscard]] bool is_listening() const override { return true; }
  [[nodiscard]] bool has_polling_floor() const override { return false; }
  std::optional<Reply> answer(const Request& request) override;

 private:
  World& world_;
  Interruptions interruptions_;
};

}  // namespace podwave::emulator
