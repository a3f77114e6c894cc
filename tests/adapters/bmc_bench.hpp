#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "adapters/emulator/site.hpp"
#include "adapters/io/http.hpp"
#include "adapters/redfish/hazards.hpp"

namespace podwave::test {

/// The BMCs of one emulated pod, or a real BMC's captured answers, before the readers of hazards. On virtual time.
class BmcBench : private io::Http {
 public:
  /// Trays c1, c2... and shelves p1, p2...
  BmcBench(int trays, int shelves, const std::multimap<std::string, emulator::Defect>& defects = {});
  /// The device c1, which like the crawl knows no `$expand`.
  explicit BmcBench(std::filesystem::path capture);
  ~BmcBench() override;

  /// Of every device.
  HazardMeasurement check();
  std::unique_ptr<adapters::redfish::HazardWatch> watch(const std::vector<std::string>& devices);
  /// Side by side, and added up. 20 s pass afterwards.
  HazardMeasurement look(const std::vector<adapters::redfish::HazardWatch*>& watches);
  /// "c1 leak: its detail", for each alarm.
  [[nodiscard]] std::vector<std::string> alarms_in(const HazardMeasurement& found) const;
  [[nodiscard]] Instant now() const { return runtime_->now(); }
  [[nodiscard]] std::size_t violations() const { return site_->violations().size(); }

  /// By the path below /redfish/v1: answers that take the devices' place. An empty one is a 404.
  std::map<std::string, std::string> bodies;
  /// By device.
  std::map<std::string, Duration> delays;
  std::map<std::string, io::Fault> faults;
  std::size_t requests = 0;

 private:
  io::Task<io::HttpResult> send(io::HttpRequest request) override;
  [[nodiscard]] std::optional<io::HttpResponse> prepared_answer(const std::string& target) const;

  std::filesystem::path capture_;
  Fleet fleet_;
  std::unique_ptr<io::Runtime> runtime_;
  std::unique_ptr<emulator::Site> site_;
  std::unique_ptr<io::Http> http_;
  struct Readers;
  std::unique_ptr<Readers> readers_;
};

}  // namespace podwave::test
