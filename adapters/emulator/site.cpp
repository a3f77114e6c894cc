#include "adapters/emulator/site.hpp"

#include "adapters/emulator/devices/compute_tray.hpp"
#include "adapters/emulator/devices/pod.hpp"
#include "adapters/emulator/devices/services/login_node.hpp"
#include "adapters/emulator/devices/services/metrics_server.hpp"
#include "adapters/emulator/network.hpp"

namespace podwave::emulator {
namespace {

Model last_model_of(const std::vector<PodSpec>& pods) {
  Model last{};
  for (const PodSpec& pod : pods) last = std::max(last, pod.model);
  return last;
}

class EmulatedSite final : public Site {
 public:
  EmulatedSite(io::Runtime& runtime, SiteSpec spec, const std::vector<PodSpec>& pods)
      : world_(runtime, std::move(spec), last_model_of(pods)), login_node_(world_), network_(runtime, world_) {
    const std::string& login = world_.spec().login_node;
    network_.attach(login, login, world_.spec().host, login_node_.machine());
    for (const PodSpec& pod : pods) attach(*pods_.emplace_back(std::make_unique<Pod>(world_, pod)));
    std::vector<Pod*> all;
    all.reserve(pods_.size());
    for (const auto& pod : pods_) all.push_back(pod.get());
    world_.jobs().open(std::move(all));
    if (!world_.spec().metrics_host.empty()) attach_metrics();
  }

  Endpoints& endpoints() override { return network_; }

  Device* device(std::string_view name) override {
    world_.agenda().catch_up();
    if (by_name_.empty()) {
      for (Device* one : devices_) by_name_.emplace(one->name(), one);
    }
    const auto found = by_name_.find(name);
    return found == by_name_.end() ? nullptr : found->second;
  }

  std::vector<DeviceTruth> truth() override {
    world_.agenda().catch_up();
    std::vector<DeviceTruth> all;
    all.reserve(devices_.size());
    for (const Device* device : devices_) all.push_back(device->truth());
    return all;
  }

  JobLedger job_ledger() override {
    world_.agenda().catch_up();
    return world_.jobs().ledger();
  }

  [[nodiscard]] const std::vector<Violation>& violations() const override { return world_.violations(); }
  [[nodiscard]] std::uint64_t requests() const override { return network_.requests(); }
  void on_effect(std::function<void(const Effect&)> listener) override { world_.on_effect(std::move(listener)); }
  void end_faults() override { world_.end_faults(); }

 private:
  void attach_metrics() {
    std::vector<const ComputeTray*> trays;
    for (const auto& pod : pods_) {
      for (const auto& tray : pod->trays()) trays.push_back(tray.get());
    }
    const std::string& host = world_.spec().metrics_host;
    network_.attach(host, host, world_.spec().host, metrics_.emplace(world_, std::move(trays)));
  }

  void attach(Pod& pod) {
    const SiteSpec& site = world_.spec();
    for (Device* device : pod.devices()) {
      const DeviceSpec& spec = device->spec();
      const Account& account = spec.kind == DeviceKind::switch_tray ? site.switch_os : site.host;
      const auto [bmc, web, machine] = device->interfaces();
      if (bmc != nullptr) network_.attach(spec.bmc, spec.name, site.bmc, *bmc);
      if (web != nullptr) network_.attach(spec.os, spec.name, account, *web);
      if (machine != nullptr) network_.attach(spec.os, spec.name, account, *machine);
      devices_.push_back(device);
    }
    for (const auto& tray : pod.trays()) login_node_.add_node(*tray);
  }

  World world_;
  std::vector<std::unique_ptr<Pod>> pods_;
  /// In the order of the specification.
  std::vector<Device*> devices_;
  /// Filled when it is first needed.
  std::map<std::string_view, Device*> by_name_;
  LoginNode login_node_;
  std::optional<MetricsServer> metrics_;
  Network network_;
};

}  // namespace

std::string_view DeviceSpec::trait(std::string_view key) const {
  if (!traits) return {};
  const auto found = traits->find(key);
  return found == traits->end() ? std::string_view() : found->second;
}

std::unique_ptr<Site> make_site(io::Runtime& runtime, SiteSpec spec) {
  const std::vector<PodSpec> pods = std::exchange(spec.pods, {});
  return std::make_unique<EmulatedSite>(runtime, std::move(spec), pods);
}

}  // namespace podwave::emulator
