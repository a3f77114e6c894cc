#include "adapters/redfish/hazards.hpp"

#include <algorithm>
#include <deque>

#include <fmt/core.h>

#include "adapters/redfish/connect.hpp"
#include "adapters/redfish/sensor_reader.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::redfish {
namespace {

using namespace std::chrono_literals;

/// These two are in real time, as they wait for the network.
constexpr Duration check_allowed = 3min;
constexpr Duration look_allowed = 10s;
constexpr Duration check_patience = 20s;

/// Reads one BMC beside the others.
class Scout : public Errand {
 public:
  Scout(Peers& peers, Duration patience, DeviceId id) : Errand(peers, patience), device(id), reader(*this, id) {}
  void dismiss() { cancelled_ = true; }

  DeviceId device;
  SensorReader reader;
  bool is_out = false;
  /// What it found, until that is collected.
  std::optional<HazardMeasurement> report;
};

/// Shared with the scouts' tasks, as a request in flight outlasts whoever waited for it.
struct Party {
  std::deque<Scout> scouts;
  io::Signal news;
};

using Read = io::Task<HazardMeasurement> (SensorReader::*)();

io::Task<> send_out(std::shared_ptr<Party> party, Scout& scout, Read read) {
  try {
    scout.report = co_await (scout.reader.*read)();
  } catch (const Cancelled&) {
    co_return;
  }
  scout.is_out = false;
  party->news.notify_all();
}

io::Task<> wake_at(std::weak_ptr<Party> party, io::Runtime& runtime, Instant when) {
  co_await runtime.sleep_until(when);
  if (const auto waiting = party.lock()) waiting->news.notify_all();
}

void add_to(HazardMeasurement& sum, const HazardMeasurement& part) {
  sum.alarms.insert(sum.alarms.end(), part.alarms.begin(), part.alarms.end());
  sum.unread.insert(sum.unread.end(), part.unread.begin(), part.unread.end());
  sum.sensors += part.sensors;
}

/// Several BMCs, read side by side so that a silent one holds up no other.
class Round {
 public:
  Round(Errand& errand, const std::vector<DeviceId>& devices, Duration patience) : errand_(errand) {
    for (const DeviceId id : devices) {
      if (errand.peers().fleet()[id].bmc) party_->scouts.emplace_back(errand.peers(), patience, id);
    }
  }
  ~Round() {
    for (Scout& scout : party_->scouts) scout.dismiss();
  }
  Round(const Round&) = delete;
  Round& operator=(const Round&) = delete;

  /// A reading that is late goes on, and counts for the next call.
  io::Task<HazardMeasurement> read(Read how, Duration allowed) {
    if (errand_.is_cancelled()) throw Cancelled();
    io::Runtime& runtime = errand_.peers().outside().runtime;
    const Instant deadline = runtime.now() + allowed * runtime.speed();
    HazardMeasurement found;
    for (Scout& scout : party_->scouts) {
      if (const auto late = std::exchange(scout.report, std::nullopt))
        std::ranges::copy(late->alarms, std::back_inserter(found.alarms));
      if (!std::exchange(scout.is_out, true)) runtime.spawn(send_out(party_, scout, how));
    }
    runtime.spawn(wake_at(party_, runtime, deadline));
    while (std::ranges::any_of(party_->scouts, &Scout::is_out) && runtime.now() < deadline) {
      co_await party_->news.wait();
      if (errand_.is_cancelled()) throw Cancelled();
    }
    for (Scout& scout : party_->scouts) {
      if (const auto report = std::exchange(scout.report, std::nullopt)) {
        add_to(found, *report);
      } else {
        found.unread.push_back(fmt::format("{}: its BMC was not read within {}",
                                           errand_.peers().fleet()[scout.device].name, format_duration(allowed)));
      }
    }
    found.devices = party_->scouts.size();
    co_return found;
  }

 private:
  Errand& errand_;
  std::shared_ptr<Party> party_ = std::make_shared<Party>();
};

}  // namespace

std::string describe(const Fleet& fleet, const HazardMeasurement& hazards) {
  std::string text = fmt::format("{} on {}\n", count_of(hazards.sensors, "reading"), count_of(hazards.devices, "BMC"));
  for (const Alarm& alarm : hazards.alarms) {
    text += fmt::format("{}: {}: {}\n", fleet[alarm.device].name, name_of(alarm.kind), alarm.detail);
  }
  for (const std::string& unread : hazards.unread) text += fmt::format("not read: {}\n", unread);
  return text;
}

io::Task<Success> measure_hazards(Attempt& attempt) {
  Round round{attempt, connect_to_all(attempt), std::min(attempt.patience(), check_patience)};
  HazardMeasurement found = co_await round.read(&SensorReader::check, check_allowed);
  std::string output = describe(attempt.peers().fleet(), found);
  Success success{.measurement = std::move(found), .output = std::move(output)};
  co_return success;
}

class HazardWatch::Parts : public Round {
 public:
  using Round::Round;
};

HazardWatch::HazardWatch(Errand& errand, const std::vector<DeviceId>& devices)
    : parts_(std::make_unique<Parts>(errand, devices, 0s)) {}

HazardWatch::~HazardWatch() = default;

io::Task<HazardMeasurement> HazardWatch::look() {
  return parts_->read(&SensorReader::poll, look_allowed);
}

}  // namespace podwave::adapters::redfish
