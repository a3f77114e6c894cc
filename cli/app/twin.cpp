#include "cli/app/twin.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/emulator/in_process.hpp"
#include "adapters/emulator/lab_queries.hpp"
#include "plans/domains.hpp"

namespace podwave::cli {
namespace {

constexpr std::string_view login_node = "login";
constexpr std::string_view metrics_host = "metrics";
constexpr std::string_view scheduler_name = "slurm";

emulator::Account twin_account() {
  return {"podwave", Secret{"rehearsal"}};
}

Endpoint endpoint_at(std::string host, std::string_view owner) {
  static const auto credential =
      std::make_shared<const Credential>(Credential{twin_account().user, "password", {}, true});
  return {.host = std::move(host), .credential = credential, .owner = std::string{owner}};
}

Prometheus twin_prometheus(const Policy& policy) {
  Prometheus server{.url = fmt::format("https://{}", metrics_host),
                    .node_label = std::string{emulator::lab_queries::node_label},
                    .interruptions = std::string{emulator::lab_queries::interruptions}};
  // It has a series for every tray, which is dear to read.
  if (std::ranges::any_of(policy.waves, [](const WaveRule& wave) { return wave.bake_gpu_hours > 0; }))
    server.busy = emulator::lab_queries::busy;
  return server;
}

std::vector<emulator::PowerLimit> power_limits_of(const Policy& policy, const Fleet& fleet) {
  std::map<std::string, emulator::PowerLimit> by_name;
  for (const Pod& pod : fleet.pods()) {
    const auto add = [&](const std::string& name, Power most) {
      by_name.try_emplace(name, emulator::PowerLimit{name, {}, most.watts}).first->second.pods.push_back(pod.name);
    };
    if (policy.stress_power) add("stress_power", *policy.stress_power);
    for (const Label& label : pod.labels) {
      const auto budget = policy.stress_power_per_label.find(label.key);
      if (budget != policy.stress_power_per_label.end()) add(label.key + "=" + label.value, budget->second);
    }
  }
  std::vector<emulator::PowerLimit> limits;
  limits.reserve(by_name.size());
  for (auto& [name, limit] : by_name) limits.push_back(std::move(limit));
  return limits;
}

Fleet copy_without_addresses(const Fleet& site, const Policy& policy) {
  Fleet fleet;
  fleet.name = site.name;
  fleet.prometheus = twin_prometheus(policy);
  fleet.schedulers.emplace(scheduler_name,
                           Scheduler{Scheduler::Type::slurm, endpoint_at(std::string{login_node}, scheduler_name)});
  for (Pod pod : site.pods()) {
    pod.scheduler = scheduler_name;
    pod.devices.clear();
    fleet.add(std::move(pod));
  }
  for (Device device : site.devices()) {
    // No switch tray's BMC is emulated.
    if (device.role == Role::switch_tray) device.bmc.reset();
    if (device.bmc) device.bmc = endpoint_at("bmc." + device.name, device.name);
    if (device.os) device.os = endpoint_at("os." + device.name, device.name);
    device.node = device.name;
    device.serial.clear();
    fleet.add(std::move(device));
  }
  return fleet;
}

class RackDescriber {
 public:
  RackDescriber(const PlanRequest& request, const Observations& last_seen) : request_(request), last_seen_(last_seen) {}

  emulator::PodSpec describe(PodId id) {
    const Pod& pod = request_.fleet[id];
    const auto model = parse_enum<emulator::Model>(pod.platform);
    if (!model) {
      throw InputError{
          fmt::format("pod {} cannot be rehearsed, as no rack of platform {} is emulated; select other pods", pod.name,
                      pod.platform)};
    }
    emulator::PodSpec spec{pod.name, *model};
    for (const DeviceId member : pod.devices) {
      const Device& device = request_.fleet[member];
      if (device.state == HardwareState::absent) continue;
      const bool is_out = device.state == HardwareState::repair || request_.quarantined.devices.contains(member) ||
                          request_.quarantined.pods.contains(id);
      spec.devices.push_back({.name = device.name,
                              .kind = parse_enum<emulator::DeviceKind>(name_of(device.role)).value(),
                              .bmc = device.role == Role::switch_tray ? "" : "bmc." + device.name,
                              .os = device.role == Role::power ? "" : "os." + device.name,
                              .running = shared(versions_of(member, pod.platform)),
                              .drain_reason = is_out && device.role == Role::compute ? "out for repair" : ""});
    }
    return spec;
  }

 private:
  [[nodiscard]] emulator::Versions versions_of(DeviceId device, const std::string& platform) const {
    emulator::Versions versions;
    if (const auto seen = last_seen_.find(device); seen != last_seen_.end()) {
      for (const auto& [entry, version] : seen->second.inventory) {
        if (version) versions.emplace_back(entry, *version);
      }
      return versions;
    }
    const Profile& profile = *request_.profiles.at(platform);
    std::set<std::string> components;
    for (const Target& old : request_.release.previous) {
      if (old.platform != platform || profile.component(old.component)->role != request_.fleet[device].role) continue;
      if (!components.insert(old.component).second) continue;
      for (const Expectation& expected : old.expect) versions.emplace_back(expected.pattern, expected.versions.front());
    }
    return versions;
  }

  std::shared_ptr<const emulator::Versions> shared(const emulator::Versions& versions) {
    auto& held = distinct_[versions];
    if (!held) held = std::make_shared<const emulator::Versions>(versions);
    return held;
  }

  const PlanRequest& request_;
  const Observations& last_seen_;
  std::map<emulator::Versions, std::shared_ptr<const emulator::Versions>> distinct_;
};

/// The ways to the emulated racks. A rehearsal runs nothing on this machine.
class Transports : public io::Http, public io::Ssh, public io::Programs {
 public:
  Transports(io::Runtime& runtime, emulator::Endpoints& endpoints, Wiretap* wiretap)
      : http_(emulator::make_in_process_http(runtime, endpoints)),
        ssh_(emulator::make_in_process_ssh(runtime, endpoints)),
        wiretap_(wiretap) {}

  io::Task<io::HttpResult> send(io::HttpRequest request) override {
    if (wiretap_ != nullptr && request.address.host != metrics_host) wiretap_->request(request);
    return http_->send(std::move(request));
  }
  io::Task<io::CommandResult> run(io::SshHost host, std::string command, std::chrono::seconds timeout) override {
    if (wiretap_ != nullptr) wiretap_->command(host.address.host, command);
    return ssh_->run(std::move(host), std::move(command), timeout);
  }
  io::Task<std::optional<io::Fault>> put(io::SshHost host, std::filesystem::path file, std::string remote_path,
                                         std::chrono::seconds timeout) override {
    if (wiretap_ != nullptr) wiretap_->copy(host.address.host, file, remote_path);
    return ssh_->put(std::move(host), std::move(file), std::move(remote_path), timeout);
  }
  io::Task<io::CommandResult> run(std::vector<std::string> words, std::chrono::seconds /*timeout*/) override {
    throw std::logic_error{"a rehearsal tried to run " + words.front()};
  }

 private:
  std::unique_ptr<io::Http> http_;
  std::unique_ptr<io::Ssh> ssh_;
  Wiretap* wiretap_;
};

class EmulatedSite : public Twin {
 public:
  EmulatedSite(Fleet fleet, emulator::SiteSpec spec, Instant start, Wiretap* wiretap)
      : fleet_(std::move(fleet)),
        runtime_(io::make_virtual_runtime(start)),
        racks_(emulator::make_site(*runtime_, std::move(spec))),
        transports_(*runtime_, racks_->endpoints(), wiretap),
        adapters_(make_adapters(fleet_, {*runtime_, transports_, transports_, transports_,
                                         [](const Credential&) { return twin_account().password; }})) {}
  ~EmulatedSite() override { runtime_->shutdown(); }

  [[nodiscard]] Instant now() const override { return runtime_->now(); }
  Adapters& adapters() override { return *adapters_; }
  [[nodiscard]] const Fleet& fleet() const override { return fleet_; }
  emulator::Site& racks() override { return *racks_; }

 private:
  Fleet fleet_;
  std::unique_ptr<io::Runtime> runtime_;
  std::unique_ptr<emulator::Site> racks_;
  Transports transports_;
  std::unique_ptr<Adapters> adapters_;
};

}  // namespace

void set_conditions(emulator::SiteSpec& spec, const FaultOptions& faults, const Policy& policy, const Fleet& fleet) {
  spec.faults = faults.faults;
  spec.bad_release = faults.bad_release;
  spec.seed = faults.seed.value_or(1);
  spec.jobs = faults.jobs;
  spec.down_limits.clear();
  for (const Domain& domain : domains_of(fleet, policy)) {
    auto& limit =
        spec.down_limits.emplace_back(emulator::DownLimit{domain.name, {}, domain.most_pods, domain.most_gpus});
    for (const PodId pod : domain.pods) limit.pods.push_back(fleet[pod].name);
  }
  spec.min_healthy_gpus = static_cast<double>(policy.min_healthy_gpus.basis_points) / 10000;
  spec.most_watts_per_minute.reset();
  if (policy.ramp) spec.most_watts_per_minute = policy.ramp->watts;
  spec.power_limits = power_limits_of(policy, fleet);
}

std::unique_ptr<Twin> make_twin(const PlanRequest& request, const Observations& last_seen, const FaultOptions& faults,
                                Instant start, Wiretap* wiretap) {
  emulator::SiteSpec spec{.login_node = std::string{login_node},
                          .metrics_host = std::string{metrics_host},
                          .bmc = twin_account(),
                          .switch_os = twin_account(),
                          .host = twin_account()};
  set_conditions(spec, faults, request.policy, request.fleet);
  RackDescriber describer{request, last_seen};
  for (const PodId pod : request.pods) spec.pods.push_back(describer.describe(pod));
  return std::make_unique<EmulatedSite>(copy_without_addresses(request.fleet, request.policy), std::move(spec), start,
                                        wiretap);
}

}  // namespace podwave::cli
