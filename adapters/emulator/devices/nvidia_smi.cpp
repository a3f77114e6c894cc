#include <algorithm>

#include <fmt/core.h>

#include "adapters/emulator/devices/compute_tray.hpp"
#include "adapters/emulator/devices/pod.hpp"
#include "plans/base/text.hpp"

namespace podwave::emulator {
namespace {

constexpr int bad_argument = 2;
constexpr int version_mismatch = 18;
constexpr int links_per_gpu = 18;

struct Gpu {
  const Host& host;
  int index;

  [[nodiscard]] const ComputeTray& tray() const { return host.tray(); }
  [[nodiscard]] const GpuModel& model() const { return gpu_of(tray().pod().model()); }
  [[nodiscard]] bool is_idle() const { return host.gpu_watts() == model().idle_watts; }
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

std::string power_draw(const Gpu& gpu) {
  return fmt::format("{}.00", gpu.host.gpu_watts());
}

std::string power_limit(const Gpu& gpu) {
  return fmt::format("{}.00", gpu.model().power_limit);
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
      {"count", {}, [](const Gpu& gpu) { return std::to_string(gpu.host.gpus()); }},
      {"name", {}, [](const Gpu& gpu) { return std::string(gpu.model().name); }},
      {"uuid", {}, [](const Gpu& gpu) { return gpu.uuid(); }},
      {"serial", {}, [](const Gpu& gpu) { return gpu.tray().serial(); }},
      {"pci.bus_id",
       {},
       [](const Gpu& gpu) { return fmt::format("000000{}{}:01:00.0", gpu.index / 2, 8 + gpu.index % 2); }},
      {"driver_version", {}, [](const Gpu& gpu) { return gpu.tray().version_of("driver"); }},
      {"vbios_version",
       {},
       [](const Gpu& gpu) { return gpu.tray().version_of(fmt::format("HGX_FW_GPU_{}", gpu.index)); }},
      {"fabric.state", {}, [](const Gpu& gpu) { return gpu.in_fabric("Completed", "In Progress"); }},
      {"fabric.status", {}, [](const Gpu& gpu) { return gpu.in_fabric("Success"); }},
      {"fabric.cliqueId", {}, [](const Gpu& gpu) { return gpu.in_fabric("32766"); }},
      {"fabric.clusterUuid",
       {},
       [](const Gpu& gpu) { return gpu.in_fabric(Gpu::uuid_of(gpu.tray().pod().name(), 0)); }},
      {"fabric.health.summary", "N/A"},
      {"remapped_rows.pending", "No"},
      {"remapped_rows.failure", "No"},
      {"remapped_rows.correctable", "0"},
      {"remapped_rows.uncorrectable", "0"},
      {"ecc.errors.uncorrected.volatile.total", "0"},
      {"ecc.errors.uncorrected.aggregate.sram.thresholdExceeded", "No"},
      {"gpu_recovery_action", "None"},
      {"clocks_event_reasons.active",
       {},
       [](const Gpu& gpu) { return fmt::format("0x{:016X}", gpu.is_idle() ? 1 : 4); }},
      {"temperature.gpu", {}, [](const Gpu& gpu) { return std::to_string(28 + gpu.host.gpu_watts() / 35); }},
      {"utilization.gpu", {}, [](const Gpu& gpu) { return std::to_string(gpu.is_idle() ? 0 : 100); }, "%"},
      {"power.draw", {}, power_draw, "W"},
      {"power.limit", {}, power_limit, "W"},
      {"enforced.power.limit", {}, power_limit, "W"},
      {"platform.tray_index", {}, [](const Gpu& gpu) { return std::to_string(gpu.tray().index()); }},
      {"platform.slot_number", {}, [](const Gpu& gpu) { return std::to_string(gpu.tray().index() + 1); }},
  };
  return all;
}

std::string header_of(const std::vector<const Field*>& asked) {
  std::vector<std::string> names;
  names.reserve(asked.size());
  for (const Field* field : asked) {
    names.push_back(field->unit.empty() ? std::string(field->name) : fmt::format("{} [{}]", field->name, field->unit));
  }
  return join(names) + "\n";
}

std::string rows_of(const Host& host, const std::vector<const Field*>& asked, bool with_units) {
  std::string rows;
  for (int index = 0; index < host.gpus(); ++index) {
    for (const Field* field : asked) {
      rows += field->read == nullptr ? std::string(field->constant) : field->read({host, index});
      if (with_units && !field->unit.empty()) rows.append(" ").append(field->unit);
      rows += ", ";
    }
    rows.replace(rows.size() - 2, 2, "\n");
  }
  return rows;
}

std::string link_states(const Host& host) {
  std::string links;
  for (int link = 0; link < links_per_gpu; ++link) {
    links += fmt::format("\t Link {}: {}\n", link, host.is_in_fabric() ? "53.125 GB/s" : "<inactive>");
  }
  std::string text;
  for (int index = 0; index < host.gpus(); ++index) {
    const Gpu gpu{host, index};
    text += fmt::format("GPU {}: {} (UUID: {})\n{}", index, gpu.model().name, gpu.uuid(), links);
  }
  return text;
}

/// nvidia-smi complains on its output stream.
int complain(const shell::Call& call, int status, std::string_view text) {
  call.print(fmt::format("{}\n", text));
  return status;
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
  const int seconds = shell::to_number<int>(period.value_or("1")).value_or(0);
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
  if (!call.take_flag("nvlink")) return query(host, call);
  if (!call.take_flag("-s --status") || !call.arguments.empty()) {
    return shell::ended_with(call.reject(bad_argument, call.take()));
  }
  call.print(link_states(host));
  return shell::ended_with(0);
}

}  // namespace podwave::emulator
