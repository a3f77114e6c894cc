#include "adapters/logs.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/host/job_commands.hpp"
#include "adapters/host/shell.hpp"
#include "adapters/redfish/collection.hpp"
#include "adapters/redfish/connect.hpp"
#include "adapters/redfish/hazards.hpp"
#include "adapters/redfish/sensor_reader.hpp"
#include "adapters/redfish/tasks.hpp"
#include "adapters/survey.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters {
namespace {

/// BMCs take few connections.
constexpr std::size_t logs_at_once = 2;

const Device& device_of(const Errand& errand, DeviceId id) {
  return errand.peers().fleet()[id];
}

std::string describe_entries(std::vector<Json> entries) {
  std::ranges::stable_sort(entries, {}, [](const Json& entry) { return entry["Id"].integer().value_or(0); });
  std::string text;
  for (const Json& entry : entries) {
    const std::string_view id = entry["MessageId"].text();
    text += fmt::format("{} #{} {}: {}{}\n", entry["Created"].text(), redfish::id_of(entry), entry["Severity"].text(),
                        entry["Message"].text(), id.empty() ? "" : fmt::format(" [{}]", id));
  }
  return text;
}

io::Task<> read_event_logs(Errand& errand, DeviceId id, std::string& text) {
  Web bmc{errand, bmc_of(device_of(errand, id))};
  const std::vector<std::string> wanted{"EventLog", "SEL"};
  const std::vector<std::string> owners{redfish::systems_path, redfish::managers_path};
  std::string gap;
  for (const std::string& owner : owners) {
    const std::vector<Json> logs = co_await redfish::find_logs(bmc, owner, wanted);
    for (const Json& log : logs) {
      if (!log["Entries"]) continue;
      const std::string path = bmc.path_of(log["Entries"]["@odata.id"].text());
      const redfish::Collection entries = co_await redfish::read_collection_if_there(bmc, path);
      text += fmt::format("{}: {} listed\n{}\n", path, entries.members.size(), describe_entries(entries.members));
      if (!entries.gap.empty()) gap = entries.gap;
    }
  }
  if (!gap.empty()) fail(gap);
  if (text.empty()) text = "The BMC offers no event log.\n";
}

io::Task<> read_bmc_tasks(Errand& errand, DeviceId id, std::string& text) {
  Web bmc{errand, bmc_of(device_of(errand, id))};
  const std::vector<redfish::TaskRecord> tasks = co_await redfish::read_tasks(bmc);
  for (const redfish::TaskRecord& task : tasks) {
    text += fmt::format("Task {}, started {}: {}{}\n", task.id, task.start_time, task.state,
                        task.critical ? ", Critical" : "");
    for (const redfish::Message& message : task.messages) text += fmt::format("  {} [{}]\n", message.text, message.key);
  }
  if (tasks.empty()) text = "The BMC holds no task. It forgets them when it restarts.\n";
}

io::Task<> read_hazards(Errand& errand, DeviceId id, std::string& text) {
  redfish::SensorReader reader{errand, id};
  HazardMeasurement found = co_await reader.check();
  const std::vector<std::string> unread = std::exchange(found.unread, {});
  if (unread.empty() || found.sensors > 0) text = redfish::describe(errand.peers().fleet(), found);
  if (!unread.empty()) fail(unread.front());
}

bool is_about_hardware(std::string_view line) {
  const std::string lower = lower_case(line);
  return std::ranges::any_of(
      words("nvrm", "nvidia", "nvlink", "mlx5", "amdgpu", "kfd", "ifoe", "ionic", "edac", "aer:", "hardware error"),
      [&](std::string_view word) { return contains(lower, word); });
}

/// The rest of the kernel's log is the site's own business, and holds the kernel's command line.
io::Task<> read_kernel_messages(Errand& errand, DeviceId id, std::string& text) {
  host::Shell shell{errand, os_of(device_of(errand, id))};
  const io::CommandOutput output = co_await shell.run(shell.as_root("dmesg"));
  if (output.status != 0) fail("dmesg: " + host::describe(output));
  for (const std::string_view line : split(output.out, '\n')) {
    if (is_about_hardware(line) && !contains(lower_case(line), "command line")) text.append(line).append("\n");
  }
  if (text.empty()) text = "Since it started, the kernel has logged nothing of GPUs, NICs, memory or PCIe.\n";
}

io::Task<> read_gpu_report(Errand& errand, DeviceId id, std::string& text) {
  host::Shell shell{errand, os_of(device_of(errand, id))};
  const io::CommandOutput output = co_await shell.run("nvidia-smi -q");
  // A failure of its own, such as a GPU that is off the bus, is the evidence.
  text = output.out + output.err;
  constexpr int cannot_be_run = 126;
  if (output.status >= cannot_be_run && output.status != 255) fail("nvidia-smi: " + host::describe(output));
  if (output.status != 0) text += fmt::format("[exit {}]\n", output.status);
}

/// What each command prints is evidence, whether or not it fails. One that hangs ends the report.
io::Task<> read_report(Errand& errand, DeviceId id, std::vector<std::string> commands, std::string& text) {
  host::Shell shell{errand, os_of(device_of(errand, id))};
  for (const std::string& command : commands) {
    const std::string limited = host::time_limited(std::chrono::minutes{1}, command, std::chrono::seconds{5});
    const io::CommandOutput output = co_await shell.run(shell.as_root(limited));
    text += fmt::format("$ {}\n{}{}\n", command, output.out, output.err);
    if (host::ran_out_of_time(output)) fail(fmt::format("`{}` hung", command));
    if (output.status != 0) text += fmt::format("[exit {}]\n", output.status);
  }
}

io::Task<> read_amd_gpus(Errand& errand, DeviceId id, std::string& text) {
  return read_report(
      errand, id, {"amd-smi list", "amd-smi static", "amd-smi firmware", "amd-smi metric", "amd-smi bad-pages"}, text);
}

io::Task<> read_xgmi(Errand& errand, DeviceId id, std::string& text) {
  return read_report(errand, id, {"amd-smi xgmi -l", "amd-smi xgmi -m"}, text);
}

io::Task<> read_ifoe(Errand& errand, DeviceId id, std::string& text) {
  return read_report(errand, id,
                     {"afmctl show device --json", "afmctl show port --json", "afmctl show port statistics fec --json"},
                     text);
}

io::Task<> read_pensando_cards(Errand& errand, DeviceId id, std::string& text) {
  return read_report(errand, id, {"nicctl show card -j"}, text);
}

/// Not its syslog or configuration, which may hold secrets.
io::Task<> read_sonic_state(Errand& errand, DeviceId id, std::string& text) {
  return read_report(
      errand, id, {"show version", "sonic-installer list", "show platform firmware status", "show interfaces status"},
      text);
}

void add_lines(const Json& value, const std::string& name, std::string& text) {
  if (value.is_object()) {
    for (const auto& [key, field] : value.fields()) add_lines(field, fmt::format("{}/{}", name, key), text);
  } else if (value.is_array()) {
    for (const Json& item : value.items()) add_lines(item, name, text);
  } else if (const auto number = value.number()) {
    text += fmt::format("{}: {}\n", name, *number);
  } else if (const auto flag = value.flag()) {
    text += fmt::format("{}: {}\n", name, *flag);
  } else {
    text += fmt::format("{}: {}\n", name, value.text());
  }
}

/// Of /system only the state is taken, as the rest may be configuration.
io::Task<> read_switch_state(Errand& errand, DeviceId id, std::string& text) {
  Web nvue{errand, os_of(device_of(errand, id))};
  const Json system = co_await nvue.read("/nvue_v1/system");
  for (const std::string_view key : words("status", "health", "uptime", "version", "build")) {
    if (system[key]) add_lines(system[key], fmt::format("system/{}", key), text);
  }
  const std::vector<std::string> names{"system/image", "platform/firmware", "cluster/apps", "action"};
  for (const std::string& name : names) {
    const std::string path = "/nvue_v1/" + name;
    const Reply reply = co_await nvue.get(path);
    if (reply.status == 404) continue;
    add_lines(nvue.document_of(reply, path), name, text);
  }
}

struct Log {
  const char* file;
  io::Task<> (*read)(Errand&, DeviceId, std::string&);
  std::string text;
  std::string trouble;
};

std::vector<Log> logs_of(const Device& device, const Profile& profile) {
  const RoleSpec* role = profile.role(device.role);
  const auto is_served_by = [&](std::string_view family) {
    if (!device.os || role == nullptr) return false;
    return std::ranges::any_of(role->probes, [&](const std::string& probe) { return probe.starts_with(family); }) ||
           std::ranges::any_of(profile.steps, [&](const StepSpec& step) {
             return step.role == device.role && step.op.starts_with(family);
           });
  };
  std::vector<Log> logs;
  if (device.bmc) {
    logs = {{"bmc-events.txt", read_event_logs}, {"bmc-tasks.txt", read_bmc_tasks}, {"bmc-hazards.txt", read_hazards}};
  }
  if (device.os && device.role == Role::compute) logs.push_back({"kernel.txt", read_kernel_messages});
  if (is_served_by("amd.")) {
    const bool has_ifoe = find_setting("fabric", nullptr, nullptr, role) == "ifoe";
    logs.push_back({"amd-smi.txt", read_amd_gpus});
    logs.push_back(has_ifoe ? Log{"afmctl.txt", read_ifoe} : Log{"xgmi.txt", read_xgmi});
  }
  if (is_served_by("nicctl.")) logs.push_back({"nicctl.txt", read_pensando_cards});
  if (is_served_by("sonic.")) logs.push_back({"sonic.txt", read_sonic_state});
  if (is_served_by("nvidia.")) logs.push_back({"nvidia-smi.txt", read_gpu_report});
  if (is_served_by("nvue.")) logs.push_back({"switch.txt", read_switch_state});
  return logs;
}

io::Task<> fill(Errand& errand, DeviceId device, const Profile& profile, Log& log) {
  try {
    if (device_of(errand, device).bmc) redfish::connect(errand, device_of(errand, device), profile);
    co_await log.read(errand, device, log.text);
  } catch (const Failed& failed) {
    log.trouble = failed.what();
  }
}

io::Task<> add_password(Peers& peers, const Endpoint& endpoint, std::vector<Secret>& passwords) {
  try {
    const io::Login login = co_await peers.web_login(endpoint);
    passwords.push_back(login.password);
  } catch (const Failed&) {
    co_return;  // It has a key instead, or else nothing could be read.
  }
}

}  // namespace

std::map<std::string, std::string> read_logs(Peers& peers, DeviceId device, const Profile& profile) {
  const Device& subject = peers.fleet()[device];
  std::vector<Log> logs = logs_of(subject, profile);
  run_batch(peers, logs.size(), logs_at_once,
            [&](Errand& errand, std::size_t number) { return fill(errand, device, profile, logs[number]); });

  std::map<std::string, std::string> files;
  for (Log& log : logs) {
    if (!log.trouble.empty()) {
      log.text += fmt::format("Could not be read: {}\n", log.trouble);
      files[unread_logs_file] += fmt::format("{}: {}\n", log.file, printable(log.trouble, 100'000));
    }
    files[log.file] = std::move(log.text);
  }
  std::vector<Secret> passwords;
  for (const auto* endpoint : {&subject.bmc, &subject.os}) {
    if (*endpoint) peers.outside().runtime.complete(add_password(peers, **endpoint, passwords));
  }
  for (auto& [name, text] : files) {
    for (const Secret& password : passwords) text = replaced(std::move(text), password.reveal(), "[password]");
  }
  return files;
}

}  // namespace podwave::adapters
