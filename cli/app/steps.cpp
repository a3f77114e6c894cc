#include "cli/app/steps.hpp"

#include <algorithm>

#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "cli/app/planning.hpp"
#include "cli/app/rehearsable_policy.hpp"
#include "cli/app/step_recorder.hpp"
#include "cli/render/json_values.hpp"
#include "cli/render/report_view.hpp"
#include "orchestrator/controller.hpp"
#include "plans/base/files.hpp"
#include "plans/base/text.hpp"
#include "plans/loader/load.hpp"
#include "plans/ranges.hpp"

namespace podwave::cli {
namespace {

using Way = Sending::Way;

/// One pod as a site of its own, so that no other can hold it up. Its devices keep their order.
struct LonePod {
  LonePod(const PlanRequest& site, const Observations& site_seen, PodId id) {
    fleet.hooks = site.fleet.hooks;
    Pod pod = site.fleet[id];
    const std::vector<DeviceId> members = std::exchange(pod.devices, {});
    const PodId only = fleet.add(std::move(pod));
    if (site.quarantined.pods.contains(id)) quarantined.pods.insert(only);
    for (const DeviceId member : members) {
      Device device = site.fleet[member];
      device.pod = only;
      // A twin's scheduler knows a tray by its name.
      if (device.role == Role::compute && !device.node.empty()) device.name = device.node;
      const DeviceId copy = fleet.add(std::move(device));
      if (site.quarantined.devices.contains(member)) quarantined.devices.insert(copy);
      if (const auto found = site_seen.find(member); found != site_seen.end()) seen.emplace(copy, found->second);
    }
  }

  Fleet fleet;
  Quarantined quarantined;
  Observations seen;
};

/// Only what decides the steps, and nothing that decides when they run.
Policy without_waiting(const Policy& policy) {
  const std::size_t healthy = policy.min_healthy_gpus.basis_points;
  const std::string text = fmt::format(
      "format: 1\nwaves: [{{name: all, up_to: 100%}}]\nstaging: {}\nunreachable: {}\n"
      "pod: {{min_healthy_gpus: {}.{:02}%}}\ngates: {{stress: {{sustained: {}s}}}}\n",
      name_of(policy.staging), name_of(policy.unreachable), healthy / 100, healthy % 100,
      std::chrono::ceil<std::chrono::seconds>(policy.stress.sustained).count());
  Problems problems;
  Policy plain = parse_policy(text, "policy", problems);
  throw_if_errors(problems);
  plain.update_under_jobs = policy.update_under_jobs;
  return plain;
}

struct Recording {
  std::vector<Sending> sent;
  /// Why the list is empty or cut short, if it is.
  std::string shortfall;
};

Recording record_visit(const PlanRequest& site, const Observations& seen, PodId pod) {
  const LonePod lone{site, seen, pod};
  const Policy policy = without_waiting(rehearsable(site.policy));
  const auto request_on = [&](const Fleet& fleet) {
    return PlanRequest{fleet, site.profiles, site.release, policy, {PodId{0}}, lone.quarantined, site.seed};
  };
  StepRecorder recorder;
  const Instant any_time{std::chrono::sys_days{std::chrono::January / 1 / 2026}};
  const auto twin = make_twin(request_on(lone.fleet), lone.seen, {}, any_time, &recorder);
  recorder.attach(*twin);

  const PlanRequest request = request_on(twin->fleet());
  Observations observations = scan(*twin, request.profiles, devices_to_read(request));
  for (const auto& [device, found] : lone.seen) {
    if (found.state != Observation::State::read) observations[device] = found;
  }
  Plan plan = make_plan(request, observations);
  if (!plan.left_out.empty()) return {{}, "The plan leaves it out: " + plan.left_out.front().reason};
  if (plan.pods.empty()) return {{}, "It already runs the release."};
  plan = finish_plan(std::move(plan), request, observations, "steps", twin->now());
  recorder.follow(plan);

  const ScratchFolder folder;
  db::Database database{folder / database_file, twin->fleet()};
  const RolloutId id = database.submit(plan, {plan.author});
  Controller controller{twin->fleet(), database, recorder, *twin};
  for (bool goes_on = true; goes_on;) goes_on = controller.turn() && recorder.trouble().empty();
  std::string trouble = recorder.trouble();
  if (trouble.empty() && exit_code_of(database.rollout(id).value()) != ExitCode::done) trouble = "a gate did not pass";
  return {recorder.sent(), trouble.empty() ? "" : "The list may be cut short, because on the emulated rack " + trouble};
}

/// What several devices are sent alike.
struct Entry {
  std::string step;
  std::string protocol;
  std::string text;
  /// Empty on this host.
  std::string user;
  std::uint16_t port = 0;
  std::vector<std::string> devices;
  std::vector<std::string> hosts;
};

/// A sending as it would be on the real site.
Entry on_site(const Fleet& fleet, const Pod& pod, const Sending& sending) {
  Entry entry{sending.step, "ssh", sending.text};
  const Device* device = sending.device ? &fleet[pod.devices[sending.device->index()]] : nullptr;
  const Scheduler& scheduler = fleet.schedulers.at(pod.scheduler);
  const auto& endpoint = device == nullptr ? scheduler.login : sending.way == Way::bmc_https ? device->bmc : device->os;
  const bool is_https = sending.way == Way::bmc_https || sending.way == Way::os_https;
  if (is_https) entry.protocol = "https";
  if (sending.way == Way::sftp) entry.protocol = "sftp";
  if (!endpoint) entry.protocol = "local";
  entry.devices.push_back(device == nullptr ? "scheduler " + pod.scheduler : device->name);
  if (endpoint) {
    entry.user = endpoint->credential->user;
    entry.port = is_https ? endpoint->https_port : endpoint->ssh_port;
    entry.hosts.push_back(endpoint->host);
  }
  constexpr std::string_view twins_sudo = "sudo -n ";
  const bool uses_sudo = endpoint && endpoint->credential->sudo;
  if (!uses_sudo && entry.text.starts_with(twins_sudo)) entry.text.erase(0, twins_sudo.size());
  return entry;
}

struct Steps {
  Steps(const PlanRequest& request, const Observations& seen, PodId id) {
    const Pod& pod = request.fleet[id];
    Recording recording = record_visit(request, seen, id);
    shortfall = std::move(recording.shortfall);
    const bool has_scheduler = request.fleet.schedulers.at(pod.scheduler).type != Scheduler::Type::none;
    for (const Sending& sending : recording.sent) {
      if (has_scheduler || sending.way != Way::scheduler) add(on_site(request.fleet, pod, sending));
    }
    notes = {
        "Reads, polls and logins are left out. Devices work side by side, as do steps that do not wait for each other.",
        fmt::format("{} stands for a name that is new for each attempt.", StepRecorder::job_name),
        "The list comes from a run on an emulated rack; a real device's own links decide some paths."};
    if (has_scheduler) notes.emplace_back("Scheduler commands are shown as Slurm's, whatever the site runs.");
    if (!request.fleet.hooks.empty()) notes.emplace_back("The site's hooks run too, and are not shown.");
  }

  /// Keeps a step's entries together, and the steps in the order in which they began.
  void add(Entry entry) {
    const auto same = std::ranges::find_if(entries, [&](const Entry& one) {
      return one.step == entry.step && one.protocol == entry.protocol && one.text == entry.text &&
             one.user == entry.user && one.port == entry.port &&
             std::ranges::count(one.devices, entry.devices.front()) == 0;
    });
    if (same != entries.end()) {
      same->devices.push_back(entry.devices.front());
      same->hosts.insert(same->hosts.end(), entry.hosts.begin(), entry.hosts.end());
      return;
    }
    const auto last = std::ranges::find(entries.rbegin(), entries.rend(), entry.step, &Entry::step);
    entries.insert(last == entries.rend() ? entries.end() : last.base(), std::move(entry));
  }

  std::vector<Entry> entries;
  std::string shortfall;
  std::vector<std::string> notes;
};

}  // namespace

Lines describe_steps(const PlanRequest& request, const Observations& seen, PodId pod) {
  const Steps steps{request, seen, pod};
  const std::string& name = request.fleet[pod].name;
  if (steps.entries.empty()) return {{fmt::format("Nothing would be sent to {}. {}", name, steps.shortfall)}};
  Lines lines{{fmt::format("What would change something on {}, in order", name), Tone::strong}};
  std::string_view step;
  for (const Entry& entry : steps.entries) {
    if (std::exchange(step, entry.step) != entry.step) append(lines, {{""}, {entry.step, Tone::strong}});
    const std::string place = entry.hosts.empty() ? "on this host"
                                                  : fmt::format("{} to {}, port {}, as {}", entry.protocol,
                                                                fold_ranges(entry.hosts), entry.port, entry.user);
    lines.push_back({fmt::format("  {}: {}", fold_ranges(entry.devices), place)});
    for (const std::string_view line : split(entry.text, '\n'))
      lines.push_back({.text = fmt::format("    {}", line), .is_verbatim = true});
  }
  lines.push_back({""});
  if (!steps.shortfall.empty()) lines.push_back({steps.shortfall, Tone::warning});
  for (const std::string& note : steps.notes) lines.push_back({note});
  return lines;
}

boost::json::object steps_json(const PlanRequest& request, const Observations& seen, PodId pod) {
  const Steps steps{request, seen, pod};
  boost::json::array entries;
  for (const Entry& entry : steps.entries) {
    entries.push_back(boost::json::object{{"step", entry.step},
                                          {"protocol", entry.protocol},
                                          {"devices", texts_json(entry.devices)},
                                          {"hosts", texts_json(entry.hosts)},
                                          {"port", entry.port},
                                          {"user", entry.user},
                                          {"sends", entry.text}});
  }
  boost::json::object object{
      {"pod", request.fleet[pod].name}, {"notes", texts_json(steps.notes)}, {"shortfall", nullptr}};
  if (!steps.shortfall.empty()) object["shortfall"] = steps.shortfall;
  object["steps"] = std::move(entries);
  return object;
}

}  // namespace podwave::cli
