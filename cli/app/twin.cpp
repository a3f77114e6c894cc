#include "cli/app/twin.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/emulator/devices/linux/stand_ins.hpp"
#include "adapters/emulator/in_process.hpp"
#include "adapters/emulator/lab_queries.hpp"
#include "cli/app/twin_racks.hpp"
#include "plans/base/text.hpp"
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
  // The emulated racks stand in for it.
  if (site.hooks.contains(Moment::external_install)) fleet.hooks[Moment::external_install] = {{"external-install"}};
  for (Pod pod : site.pods()) {
    pod.scheduler = scheduler_name;
    pod.devices.clear();
    fleet.add(std::move(pod));
  }
  for (Device device : site.devices()) {
    if (device.bmc) device.bmc = endpoint_at(twin_bmc_address(device), device.name);
    if (device.os) device.os = endpoint_at(twin_os_address(device), device.name);
    device.node = device.name;
    device.serial.clear();
    fleet.add(std::move(device));
  }
  return fleet;
}

/// The ways to the emulated racks. A rehearsal runs nothing on this machine.
class Transports : public io::Http, public io::Ssh, public io::Programs {
 public:
  Transports(io::Runtime& runtime, emulator::Site& racks, Wiretap* wiretap)
      : runtime_(runtime),
        racks_(racks),
        http_(emulator::make_in_process_http(runtime, racks.endpoints())),
        ssh_(emulator::make_in_process_ssh(runtime, racks.endpoints())),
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
  io::Task<io::CommandResult> run_with(io::Environment added, std::vector<std::string> words,
                                       std::chrono::seconds /*timeout*/) override {
    if (wiretap_ != nullptr)
      wiretap_->command(added["PODWAVE_OS"].empty() ? added["PODWAVE_BMC"] : added["PODWAVE_OS"],
                        "(on the controller) " + join(words, " "));
    return emulator::stand_in(runtime_, racks_, std::move(added));
  }

 private:
  io::Runtime& runtime_;
  emulator::Site& racks_;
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
        transports_(*runtime_, *racks_, wiretap),
        adapters_(make_adapters(fleet_, {*runtime_, transports_, transports_, transports_,
                                         [](const Credential&) { return twin_account().password; }})) {}
  ~EmulatedSite() override {
    adapters_->close();
    runtime_->shutdown();
  }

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
  spec.may_restart_switches_under_jobs = std::ranges::any_of(
      policy.update_under_jobs, [](const std::string& component) { return component.starts_with("switch."); });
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
  describe_racks(spec, request, last_seen);
  return std::make_unique<EmulatedSite>(copy_without_addresses(request.fleet, request.policy), std::move(spec), start,
                                        wiretap);
}

}  // namespace podwave::cli
