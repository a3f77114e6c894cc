#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "adapters/emulator/devices/compute_tray.hpp"
#include "adapters/emulator/devices/pod.hpp"
#include "adapters/emulator/nvidia/tools.hpp"
#include "adapters/emulator/to_number.hpp"
#include "plans/base/concat.hpp"
#include "plans/base/text.hpp"

namespace podwave::emulator {
namespace {

constexpr int bad_argument = 2;
constexpr int no_permission = 4;
constexpr int not_found = 6;
constexpr int version_mismatch = 18;

struct Gpu {
  const Host& host;
  int index;

  [[nodiscard]] const ComputeTray& tray() const { return host.tray(); }
  [[nodiscard]] const GpuModel& model() const { return host.gpus().model(); }
  [[nodiscard]] const Gpus& all() const { return host.gpus(); }
  [[nodiscard]] const Gpus::Memory& memory() const { return all().memory(index); }
  [[nodiscard]] bool is_hopper() const { return tray().pod().model() == Model::hgx_h100; }
  [[nodiscard]] bool is_idle() const { return all().watts(index) == model().idle_watts; }
  [[nodiscard]] std::string uuid() const { return "GPU-" + uuid_of(tray().name(), index); }
  [[nodiscard]] std::string in_fabric(std::string value, const char* otherwise = "N/A") const {
    if (host.is_in_fabric()) return value;
    return otherwise;
  }

  static std::string uuid_of(std::string_view name, int number) {
    return shell::uuid_from(Random(static_cast<std::uint64_t>(number), name).next());
  }
};

std::string timestamp(const Gpu& gpu) {
  const Instant now = gpu.tray().now();
  std::string text = format_instant(now);
  std::ranges::replace(text, '-', '/');
  std::ranges::replace(text, 'T', ' ');
  text.pop_back();
  return fmt::format("{}.{:03}", text, now.time_since_epoch().count() % 1000);
}

std::string vbios_version(const Gpu& gpu) {
  return gpu.tray().version_of(gpu.is_hopper() ? fmt::format("HGX_FW_GPU_SXM_{}", gpu.index + 1)
                                               : fmt::format("HGX_FW_GPU_{}", gpu.index));
}

std::string cluster(const Gpu& gpu) {
  return gpu.in_fabric(gpu.is_hopper() ? "00000000-0000-0000-0000-000000000000"
                                       : Gpu::uuid_of(gpu.tray().pod().name(), 0));
}

std::string power_draw(const Gpu& gpu) {
  return std::to_string(gpu.all().watts(gpu.index)) + ".00";
}

std::string power_limit(const Gpu& gpu) {
  return fmt::format("{}.00", gpu.all().power_limit(gpu.index));
}

std::string rating(const Gpu& gpu) {
  return fmt::format("{}.00", gpu.model().power_limit);
}

template <int Gpus::Memory::*counter>
std::string memory_count(const Gpu& gpu) {
  return std::to_string(gpu.memory().*counter);
}

template <Trouble::Kind kind>
std::string microseconds_slowed(const Gpu& gpu) {
  return std::to_string(std::chrono::microseconds(gpu.all().time_slowed_by(kind)).count());
}

std::string recovery_action(const Gpu& gpu) {
  return gpu.memory().uncorrected_errors > 0 ? "Reset" : "None";
}

struct Field {
  std::string_view name;
  /// A value that never changes, or else how to find it.
  std::string_view constant;
  std::string (*read)(const Gpu&) = nullptr;
  std::string_view unit;
};

const std::vector<Field>& fields() {
  static const std::vector<Field> all{
      {"timestamp", {}, timestamp},
      {"index", {}, [](const Gpu& gpu) { return std::to_string(gpu.index); }},
      {"count", {}, [](const Gpu& gpu) { return std::to_string(gpu.host.gpus().count()); }},
      {"name", {}, [](const Gpu& gpu) { return std::string(gpu.model().name); }},
      {"uuid", {}, [](const Gpu& gpu) { return gpu.uuid(); }},
      {"serial", {}, [](const Gpu& gpu) { return gpu.tray().serial(); }},
      {"pci.bus_id", {}, [](const Gpu& gpu) { return Gpus::bus_id(gpu.index); }},
      {"driver_version", {}, [](const Gpu& gpu) { return gpu.tray().version_of("driver"); }},
      {"vbios_version", {}, vbios_version},
      {"fabric.state", {}, [](const Gpu& gpu) { return gpu.in_fabric("Completed", "In Progress"); }},
      {"fabric.status", {}, [](const Gpu& gpu) { return gpu.in_fabric("Success"); }},
      {"fabric.cliqueId", {}, [](const Gpu& gpu) { return gpu.in_fabric(gpu.is_hopper() ? "0" : "32766"); }},
      {"fabric.clusterUuid", {}, cluster},
      {"fabric.health.summary", "N/A"},
      {"remapped_rows.pending", "No"},
      {"remapped_rows.failure", "No"},
      {"remapped_rows.correctable", {}, memory_count<&Gpus::Memory::remapped_rows>},
      {"remapped_rows.uncorrectable", "0"},
      {"ecc.errors.corrected.aggregate.total", {}, memory_count<&Gpus::Memory::lifetime_corrected_errors>},
      {"ecc.errors.uncorrected.volatile.total", {}, memory_count<&Gpus::Memory::uncorrected_errors>},
      {"ecc.errors.uncorrected.aggregate.total", {}, memory_count<&Gpus::Memory::lifetime_uncorrected_errors>},
      {"ecc.errors.uncorrected.aggregate.sram.thresholdExceeded", "No"},
      {"gpu_recovery_action", {}, recovery_action},
      {"clocks_event_reasons.active",
       {},
       [](const Gpu& gpu) { return fmt::format("0x{:016X}", gpu.all().clock_events(gpu.index)); }},
      {"clocks_event_reasons_counters.hw_thermal_slowdown", {}, microseconds_slowed<Trouble::Kind::heat>, "us"},
      {"clocks_event_reasons_counters.hw_power_brake_slowdown", {}, microseconds_slowed<Trouble::Kind::droop>, "us"},
      {"temperature.gpu", {}, [](const Gpu& gpu) { return std::to_string(gpu.all().celsius(gpu.index)); }},
      {"utilization.gpu", {}, [](const Gpu& gpu) { return std::to_string(gpu.is_idle() ? 0 : 100); }, "%"},
      {"power.draw", {}, power_draw, "W"},
      {"power.limit", {}, power_limit, "W"},
      {"enforced.power.limit", {}, power_limit, "W"},
      {"power.default_limit", {}, rating, "W"},
      {"power.max_limit", {}, rating, "W"},
      {"power.min_limit", {}, [](const Gpu& /*gpu*/) { return fmt::format("{}.00", Gpus::lowest_power_limit); }, "W"},
      {"platform.tray_index", {}, [](const Gpu& gpu) { return std::to_string(gpu.tray().index()); }},
      {"platform.slot_number", {}, [](const Gpu& gpu) { return std::to_string(gpu.tray().index() + 1); }},
  };
  return all;
}

std::string header_of(const std::vector<const Field*>& asked) {
  std::string header;
  for (const Field* field : asked) {
    append(header, header.empty() ? "" : ", ", field->name);
    if (!field->unit.empty()) append(header, " [", field->unit, "]");
  }
  header += '\n';
  return header;
}

std::string rows_of(const Host& host, const std::vector<const Field*>& asked, bool with_units) {
  std::string rows;
  for (int index = 0; index < host.gpus().count(); ++index) {
    for (const Field* field : asked) {
      if (field->read == nullptr) {
        rows += field->constant;
      } else {
        rows += field->read({host, index});
      }
      if (with_units && !field->unit.empty()) rows.append(" ").append(field->unit);
      rows += ", ";
    }
    rows.replace(rows.size() - 2, 2, "\n");
  }
  return rows;
}

void add_link_state(std::string& text, int number, const Gpus::Link& link, std::int64_t /*codewords*/) {
  const std::int64_t megabytes = std::llrint(link.gigabytes_per_second * 1000);
  append(text, "\t Link ", std::to_string(number), ": ");
  if (link.gigabytes_per_second > 0) {
    append(text, std::to_string(megabytes / 1000), ".", std::to_string(1000 + megabytes % 1000).substr(1), " GB/s\n");
  } else {
    text += "<inactive>\n";
  }
}

void add_link_counters(std::string& text, int number, const Gpus::Link& link, std::int64_t codewords) {
  if (link.gigabytes_per_second == 0) return;
  const std::string start = concat("\t Link ", std::to_string(number), ": ");
  append(text, start, "Rx Errors: ", std::to_string(link.errors), "\n", start,
         "Link recovery successful events: ", std::to_string(link.recoveries), "\n", start, "Symbol BER: 15e-255\n",
         start, "FEC Errors - 0: ", std::to_string(codewords), "\n\n");
}

void add_hopper_counters(std::string& text, int number, const Gpus::Link& link, std::int64_t /*codewords*/) {
  if (link.gigabytes_per_second == 0) return;
  text +=
      fmt::format("\t Link {0}: Replay Errors: 0\n\t Link {0}: Recovery Errors: {2}\n\t Link {0}: CRC Errors: {1}\n\n",
                  number, link.errors, link.recoveries);
}

int nvlink(const Host& host, shell::Call& call) {
  const bool wants_counters = call.take_flag("-e --errorcounters");
  if (wants_counters == call.take_flag("-s --status") || !call.arguments.empty()) {
    return call.reject(bad_argument, call.take());
  }
  const auto add_counters = Gpu{host, 0}.is_hopper() ? add_hopper_counters : add_link_counters;
  const auto add_link = wants_counters ? add_counters : add_link_state;
  // Those that needed no correction, which a healthy link counts without end.
  const std::int64_t codewords = (host.tray().now() - host.powered_on_at()).count() * 78'125;
  std::string text;
  for (int index = 0; index < host.gpus().count(); ++index) {
    const Gpu gpu{host, index};
    text += fmt::format("GPU {}: {} (UUID: {})\n", index, gpu.model().name, gpu.uuid());
    for (int link = 0; link < gpu.model().links; ++link) add_link(text, link, gpu.all().link(index, link), codewords);
  }
  call.print(text);
  return 0;
}

std::string full_report(const Host& host) {
  std::string text;
  const auto line = [&text](std::string_view name, std::string_view value) {
    text += fmt::format("{:42}: {}\n", name, value);
  };
  text += "\n==============NVSMI LOG==============\n\n";
  line("Driver Version", host.tray().version_of("driver"));
  line("Attached GPUs", std::to_string(host.gpus().count()));
  for (int index = 0; index < host.gpus().count(); ++index) {
    const Gpu gpu{host, index};
    text += fmt::format("GPU {}\n", Gpus::bus_id(index));
    line("    Product Name", gpu.model().name);
    line("    Serial Number", host.tray().serial());
    line("    GPU UUID", gpu.uuid());
    line("    GPU Recovery Action", recovery_action(gpu));
    text += "    Remapped Rows\n";
    line("        Correctable Error", std::to_string(gpu.memory().remapped_rows));
    text += '\n';
  }
  return text;
}

/// nvidia-smi complains on its output stream.
int complain(const shell::Call& call, int status, std::string_view text) {
  call.print(fmt::format("{}\n", text));
  return status;
}

int limit_power(Host& host, shell::Call& call, const std::string& asked) {
  constexpr std::string_view giving_up = "Terminating early due to previous errors.";
  Gpus& gpus = host.gpus();
  const auto watts = to_number<double>(asked);
  const auto ids = call.take_value("-i --id");
  if (!watts || std::isnan(*watts) || !call.arguments.empty())
    return call.reject(bad_argument, watts ? call.take() : asked);
  std::vector<int> chosen;
  if (ids) {
    for (const std::string_view id : split(*ids, ',')) chosen.push_back(to_number<int>(id).value_or(-1));
  } else {
    for (int index = 0; index < gpus.count(); ++index) chosen.push_back(index);
  }
  if (std::ranges::any_of(chosen, [&gpus](int index) { return index < 0 || index >= gpus.count(); })) {
    return complain(call, not_found, "No devices were found");
  }
  if (*watts < Gpus::lowest_power_limit || *watts > gpus.model().power_limit) {
    return complain(call, bad_argument,
                    fmt::format("Provided power limit {:.2f} W is not a valid power limit which should be between "
                                "{}.00 W and {}.00 W for GPU {}\n{}",
                                *watts, Gpus::lowest_power_limit, gpus.model().power_limit,
                                Gpus::bus_id(chosen.front()), giving_up));
  }
  if (!call.is_root) {
    return complain(call, no_permission,
                    fmt::format("Failed to set power management limit for GPU {}: Insufficient Permissions\n{}",
                                Gpus::bus_id(chosen.front()), giving_up));
  }
  const auto limit = static_cast<int>(std::lround(*watts));
  if (limit < gpus.power_limit(chosen.front())) host.tray().judge_disruption("a lower power limit");
  for (const int index : chosen) {
    call.print(fmt::format("Power limit for GPU {} was set to {}.00 W from {}.00 W.\n", Gpus::bus_id(index), limit,
                           gpus.power_limit(index)));
    gpus.set_power_limit(index, limit);
  }
  call.print("All done.\n");
  return 0;
}

shell::Job query(const Host& host, shell::Call& call) {
  const auto names = call.take_value("--query-gpu");
  const std::string format = call.take_value("--format").value_or("");
  const auto period = call.take_value("-l --loop");
  if (!names || !call.arguments.empty()) co_return call.reject(bad_argument, call.take());
  const auto styles = split(format, ',');
  const auto has_style = [&styles](std::string_view style) { return std::ranges::count(styles, style); };
  if (has_style("csv") == 0 || has_style("csv") + has_style("noheader") + has_style("nounits") != std::ssize(styles)) {
    co_return call.reject(bad_argument, "--format=" + format);
  }
  const int seconds = to_number<int>(period.value_or("1")).value_or(0);
  if (seconds < 1) co_return call.reject(bad_argument, *period);

  std::vector<const Field*> asked;
  for (const std::string_view name : split(*names, ',')) {
    const auto found = std::ranges::find(fields(), name, &Field::name);
    if (found == fields().end()) {
      co_return complain(call, bad_argument, fmt::format("Field \"{}\" is not a valid field to query.\n", name));
    }
    asked.push_back(&*found);
  }
  if (has_style("noheader") == 0) call.print(header_of(asked));
  for (;;) {
    call.print(rows_of(host, asked, has_style("nounits") == 0));
    if (!period) co_return 0;
    co_await call.machine->sleep(std::chrono::seconds(seconds));
  }
}

}  // namespace

shell::Job nvidia_smi(Host& host, shell::Call& call) {
  if (!host.does_driver_match()) {
    return shell::ended_with(
        complain(call, version_mismatch, "Failed to initialize NVML: Driver/library version mismatch"));
  }
  if (call.take_flag("--help-query-gpu")) {
    for (const Field& field : fields()) call.print(fmt::format("\"{}\"\n\n", field.name));
    return shell::ended_with(0);
  }
  if (call.take_flag("nvlink")) return shell::ended_with(nvlink(host, call));
  if (const auto watts = call.take_value("-pl --power-limit"))
    return shell::ended_with(limit_power(host, call, *watts));
  if (!call.take_flag("-q --query")) return query(host, call);
  if (!call.arguments.empty()) return shell::ended_with(call.reject(bad_argument, call.take()));
  call.print(full_report(host));
  return shell::ended_with(0);
}

}  // namespace podwave::emulator
