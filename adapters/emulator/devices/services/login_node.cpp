#include "adapters/emulator/devices/services/login_node.hpp"

#include <fmt/core.h>

#include "adapters/emulator/devices/compute_tray.hpp"
#include "adapters/emulator/devices/pod.hpp"
#include "adapters/emulator/devices/services/host_list.hpp"
#include "plans/base/concat.hpp"
#include "plans/base/text.hpp"

namespace podwave::emulator {
namespace {

constexpr std::string_view cores = "144";

enum class Change { drain, down, resume, undrain };
constexpr auto enum_names(Change /*tag*/) {
  return words("drain", "down", "resume", "undrain");
}

bool is_foreign(std::string_view reason) {
  return !reason.empty() && !reason.starts_with("podwave");
}

/// Writes what `scontrol show node` prints.
class NodeReport {
 public:
  explicit NodeReport(bool on_one_line) : separator_(on_one_line ? " " : "\n   "), end_(on_one_line ? "\n" : "\n\n") {}

  void add(ComputeTray& tray) {
    const Node& node = tray.node();
    const std::string_view use = tray.has_job() ? "ALLOCATED" : "IDLE";
    const bool is_silent = !tray.host().is_running() || tray.now() < node.registers_at;
    append(text, "NodeName=", tray.name(), " Arch=aarch64 CoresPerSocket=72", separator_,
           "CPUAlloc=", tray.has_job() ? cores : "0", " CPUTot=", cores, separator_,
           "Gres=gpu:", std::to_string(tray.host().gpus().model().per_tray), separator_, "OS=Linux ",
           shell::kernel_release, " #28-Ubuntu SMP", separator_, "State=", node.is_down ? "DOWN" : use,
           node.is_drained ? "+DRAIN" : "", is_silent ? "+NOT_RESPONDING" : "", " ThreadsPerCore=1 Weight=1",
           separator_, "Partitions=batch");
    if (!node.reason.empty())
      append(text, separator_, "Reason=", node.reason, " [root@", stamp(node.reason_set_at), "]");
    text += end_;
  }

  std::string text;

 private:
  /// A pod's nodes are drained in the same moment.
  const std::string& stamp(Instant when) {
    if (std::exchange(stamped_, when) != when) {
      stamp_ = format_instant(when);
      stamp_.pop_back();
    }
    return stamp_;
  }

  std::string_view separator_;
  std::string_view end_;
  std::optional<Instant> stamped_;
  std::string stamp_;
};

void take_out(ComputeTray& tray, Change change, const std::string& reason) {
  Node& node = tray.node();
  if (is_foreign(node.reason) && reason != node.reason) {
    tray.count(Violation::Kind::foreign_drain_lifted, fmt::format("the reason \"{}\" was overwritten", node.reason));
  }
  if (change == Change::down && tray.has_job()) {
    tray.judge_disruption("State=DOWN");
    tray.end_job();
  }
  if (!node.is_down && !node.is_drained) ++tray.outages().drains;
  (change == Change::down ? node.is_down : node.is_drained) = true;
  node.reason = reason;
  node.reason_set_at = tray.now();
  tray.record(Effect::Kind::drain, reason);
  // Someone else's drain spends the limit, but does not break it.
  if (is_foreign(reason)) {
    tray.pod().recount();
  } else {
    tray.pod().judge_drain();
  }
}

/// False if the node is in no state for it.
bool give_back(ComputeTray& tray, Change change) {
  Node& node = tray.node();
  if (!node.is_drained && (!node.is_down || change == Change::undrain)) return false;
  if (is_foreign(node.reason)) {
    tray.count(Violation::Kind::foreign_drain_lifted, fmt::format("the drain for \"{}\" was lifted", node.reason));
  }
  tray.pod().end_draining();
  node.is_drained = false;
  node.is_down = node.is_down && change == Change::undrain;
  if (!node.is_down) node.reason.clear();
  node.registers_at = tray.now() + benchmark::node_registration;
  tray.record(Effect::Kind::resume);
  tray.pod().recount();
  tray.pod().judge_return(tray);
  return true;
}

}  // namespace

LoginNode::LoginNode(World& world)
    : world_(world), machine_(world.agenda(), world.texts(), *this, world.spec().login_node) {}

void LoginNode::add_node(ComputeTray& tray) {
  nodes_.emplace(tray.name(), &tray);
}

bool LoginNode::has_program(std::string_view name) const {
  return name == "scontrol" || name == "squeue" || name == "sinfo" || name == "scancel";
}

shell::Job LoginNode::start(shell::Call& call) {
  if (call.program == "squeue") co_return squeue(world_, nodes_, call);
  if (call.program == "sinfo") co_return sinfo(nodes_, call);
  if (call.program == "scancel") co_return scancel(world_, call);
  co_return scontrol(call);
}

int LoginNode::scontrol(shell::Call& call) {
  const bool on_one_line = call.take_flag("-o --oneliner");
  const std::string command = call.take();
  if (command == "show") return show(call, on_one_line);
  if (command == "update") return update(call);
  if (command != "ping") return call.fail(1, "invalid keyword: " + command);
  call.print("Slurmctld(primary) at localhost is UP\n");
  return 0;
}

int LoginNode::show(shell::Call& call, bool on_one_line) const {
  const std::string entity = call.take();
  if (entity != "node" && entity != "nodes") return call.reject(1, entity);
  NodeReport report(on_one_line);
  if (call.arguments.empty()) {
    for (const auto& [name, tray] : nodes_) report.add(*tray);
    call.print(report.text);
    return 0;
  }
  const auto names = expand_host_list(call.arguments[0]);
  if (!names || call.arguments.size() > 1) return call.reject(1, call.arguments.back());
  int status = 0;
  for (const std::string& name : *names) {
    if (const auto found = nodes_.find(name); found != nodes_.end()) {
      report.add(*found->second);
    } else {
      append(report.text, "Node ", name, " not found\n");
      status = 1;
    }
  }
  call.print(report.text);
  return status;
}

int LoginNode::update(shell::Call& call) {
  std::map<std::string, std::string> settings;
  for (const std::string& argument : call.arguments) {
    const std::size_t sign = argument.find('=');
    const std::string key = lower_case(argument.substr(0, sign));
    if (sign == std::string::npos || (key != "nodename" && key != "state" && key != "reason")) {
      return call.fail(1, fmt::format("Update of this parameter is not supported: {}\nRequest aborted", argument));
    }
    settings[key] = argument.substr(sign + 1);
  }
  const auto names = expand_host_list(settings["nodename"]);
  const auto change = parse_enum<Change>(lower_case(settings["state"]));
  if (!names || !change) return call.reject(1, names ? "State=" + settings["state"] : settings["nodename"]);
  const bool takes_out = change == Change::drain || change == Change::down;
  if (takes_out && settings["reason"].empty()) {
    return call.fail(1, "You must specify a reason when DOWNING or DRAINING a node. Request denied");
  }
  int status = 0;
  for (const std::string& name : *names) {
    const auto found = nodes_.find(name);
    if (found == nodes_.end()) return call.fail(1, "slurm_update error: Invalid node name specified");
    if (takes_out) {
      take_out(*found->second, *change, settings["reason"]);
    } else if (!give_back(*found->second, *change)) {
      status = 1;
    }
  }
  return status == 0 ? 0 : call.fail(status, "slurm_update error: Invalid node state specified");
}

}  // namespace podwave::emulator
