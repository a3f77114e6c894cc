#include "cli/render/truth_view.hpp"

#include <boost/json/value_from.hpp>
#include <fmt/core.h>

#include "cli/render/layout.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {

namespace json = boost::json;

namespace {

/// Nothing if no device has had one.
Lines describe_outages(std::span<const emulator::DeviceTruth> devices) {
  using Counts = std::array<int, 4>;
  std::map<Counts, std::vector<std::string>> alike;
  for (const emulator::DeviceTruth& device : devices) {
    const auto [drains, boots, power_cycles, restarts] = device.outages;
    alike[{drains, boots, power_cycles, restarts}].push_back(device.name);
  }
  alike.erase(Counts{});
  if (alike.empty()) return {};
  Table table;
  table.add({"Drains", "Boots", "Power cycles", "Restarts", "Devices"}, Tone::strong);
  for (const auto& [counts, names] : alike) {
    table.add({std::to_string(counts[0]), std::to_string(counts[1]), std::to_string(counts[2]),
               std::to_string(counts[3]), fmt::format("{}: {}", with_commas(names.size()), brief_names(names))});
  }
  Lines lines = table.lines(0);
  lines.emplace_back();
  return lines;
}

}  // namespace

Lines describe_truth(std::span<const emulator::DeviceTruth> devices) {
  std::map<std::tuple<std::string, std::string, int>, std::vector<std::string>> alike;
  NamesByText out_of_service;
  for (const emulator::DeviceTruth& device : devices) {
    for (const auto& [component, version] : device.running) {
      const auto flashes = device.flashes.find(component);
      alike[{component, version, flashes == device.flashes.end() ? 0 : flashes->second}].push_back(device.name);
    }
    if (device.in_service) continue;
    out_of_service.add(device.drain_reason.empty() ? "out of service" : "drained: " + device.drain_reason, device.name);
  }
  Table table;
  table.add({"Component", "Runs", "Flashes", "Devices"}, Tone::strong);
  for (const auto& [key, names] : alike) {
    const auto& [component, version, flashes] = key;
    table.add({component, version, std::to_string(flashes),
               fmt::format("{}: {}", with_commas(names.size()), brief_names(names))});
  }
  Lines lines = table.lines(0);
  lines.emplace_back();
  append(lines, describe_outages(devices));
  append(lines, out_of_service.lines(Tone::warning));
  if (out_of_service.empty())
    lines.push_back({fmt::format("All {} are in service.", count_of(devices.size(), "device"))});
  return lines;
}

Lines describe_violations(std::span<const emulator::Violation> violations) {
  if (violations.empty()) return {{"The devices counted no violation.", Tone::good}};
  Lines each;
  for (const emulator::Violation& violation : violations) {
    each.push_back({fmt::format("  {} {} {}: {}", format_instant(violation.when), name_of(violation.kind),
                                violation.subject, violation.detail),
                    Tone::bad});
  }
  Lines lines{{fmt::format("The devices counted {}:", count_of(violations.size(), "violation")), Tone::bad}};
  append(lines, shortened(each));
  return lines;
}

Lines describe_jobs(const emulator::JobLedger& jobs) {
  return {{fmt::format("Draining took {} GPU-hours, {} of them idle. {} interrupted; {} started on mixed drivers.",
                       format_hours(jobs.gpu_time_draining), format_hours(jobs.gpu_time_idle),
                       count_of(jobs.jobs_interrupted, "job"), with_commas(jobs.jobs_on_mixed_drivers))}};
}

json::object jobs_json(const emulator::JobLedger& jobs) {
  return {{"gpu_hours_draining", tenths_of_hours(jobs.gpu_time_draining)},
          {"gpu_hours_idle", tenths_of_hours(jobs.gpu_time_idle)},
          {"interrupted", jobs.jobs_interrupted},
          {"on_mixed_drivers", jobs.jobs_on_mixed_drivers}};
}

json::object truth_json(const emulator::DeviceTruth& device) {
  return {{"name", device.name},
          {"pod", device.pod},
          {"in_service", device.in_service},
          {"drain_reason", device.drain_reason},
          {"running", json::value_from(device.running)},
          {"flashes", json::value_from(device.flashes)},
          {"drains", device.outages.drains},
          {"boots", device.outages.boots},
          {"power_cycles", device.outages.power_cycles},
          {"restarts", device.outages.restarts}};
}

json::array violations_json(std::span<const emulator::Violation> violations) {
  json::array list;
  for (const emulator::Violation& violation : violations) {
    list.push_back(json::object{{"kind", name_of(violation.kind)},
                                {"when", format_instant(violation.when)},
                                {"subject", violation.subject},
                                {"detail", violation.detail}});
  }
  return list;
}

}  // namespace podwave::cli
