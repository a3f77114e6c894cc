#pragma once

#include <map>
#include <string>

#include "adapters/access/web.hpp"
#include "adapters/redfish/sensor_map.hpp"
#include "orchestrator/measurements.hpp"

namespace podwave::adapters::redfish {

struct SensorMemory;

/// Reads one BMC for hazards. Its reads never fail: trouble makes the device `unread`, beside the alarms found so far.
class SensorReader {
 public:
  SensorReader(Errand& errand, DeviceId device);

  /// Everything once, with write protection.
  io::Task<HazardMeasurement> check();
  /// For a watch: the present, and what the BMC has logged since this reader's last poll.
  io::Task<HazardMeasurement> poll();

 private:
  io::Task<HazardMeasurement> outcome_of(io::Task<> reading);
  io::Task<> read_everything();
  io::Task<> read_changes();

  enum class Extent { everything, poll };
  io::Task<> read_sources(Extent extent);
  std::vector<SensorSource*> sources_for(Extent extent);
  /// These two are false if the source has moved, as it may with new firmware.
  io::Task<bool> read_source(SensorSource& source);
  io::Task<bool> read_next_parts(SensorSource& source);
  /// Returns whether it is alarmed.
  bool take_in(SensorSource::Kind kind, const Json& part);
  void require_known_parts();
  io::Task<> read_write_protection();
  io::Task<> read_log(std::string path);

  void add(Alarm alarm);
  void note_unread(const std::string& cause);

  DeviceId id_;
  const Device& device_;
  Web bmc_;
  SensorMemory& memory_;
  HazardMeasurement found_;
  std::size_t turn_ = 0;
  /// By log, the id of the last entry that is no news.
  std::map<std::string, long> read_up_to_;
};

}  // namespace podwave::adapters::redfish
