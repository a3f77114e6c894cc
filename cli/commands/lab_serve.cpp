#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "cli/app/interrupt.hpp"
#include "cli/app/lab.hpp"
#include "cli/app/lab_repairs.hpp"
#include "cli/app/site.hpp"
#include "cli/app/twin.hpp"
#include "cli/app/twin_racks.hpp"
#include "cli/render/truth_view.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {
namespace {

using namespace std::chrono_literals;
using emulator::Service;

/// The racks, and one more host at which `lab truth` asks for their state to be written down.
class WithOwnHost : public emulator::Endpoints {
 public:
  WithOwnHost(emulator::Endpoints& racks, std::function<void()> save) : racks_(racks), save_(std::move(save)) {}

  bool is_listening(const std::string& host, Service service) override {
    return host == Lab::own_host ? service == Service::https : racks_.is_listening(host, service);
  }
  io::Task<std::optional<io::HttpResponse>> serve(std::string host, emulator::WebRequest request) override {
    if (host == Lab::own_host) return save_and_answer();
    return racks_.serve(std::move(host), std::move(request));
  }
  double begin_upload(const std::string& host, Service service) override {
    return host == Lab::own_host ? 1e9 : racks_.begin_upload(host, service);
  }
  void end_upload(const std::string& host, Service service) override {
    if (host != Lab::own_host) racks_.end_upload(host, service);
  }
  bool accepts_login(const std::string& host, const std::string& user, const std::optional<Secret>& password) override {
    return racks_.accepts_login(host, user, password);
  }
  io::Task<std::optional<io::CommandOutput>> execute(std::string host, std::string user, std::string command) override {
    return racks_.execute(std::move(host), std::move(user), std::move(command));
  }
  bool may_write(const std::string& host, const std::string& user, const std::string& path) override {
    return racks_.may_write(host, user, path);
  }
  void store(const std::string& host, const std::string& path, emulator::Upload file) override {
    racks_.store(host, path, std::move(file));
  }

 private:
  io::Task<std::optional<io::HttpResponse>> save_and_answer() {
    save_();
    co_return io::HttpResponse{204};
  }

  emulator::Endpoints& racks_;
  std::function<void()> save_;
};

class ServedLab {
 public:
  ServedLab(const Lab& lab, emulator::SiteSpec spec, ClockRate clock, LabState kept)
      : earlier_violations_(std::move(kept.violations)),
        swaps_(std::move(kept.swaps)),
        runtime_(io::make_real_runtime(clock)),
        racks_(emulator::make_site(*runtime_, std::move(spec))),
        endpoints_(racks_->endpoints(), [this] { save(); }) {
    try {
      servers_ = emulator::start_servers(*runtime_, endpoints_, Lab::folder, lab.ports);
    } catch (...) {
      runtime_->shutdown();
      throw;
    }
  }
  ~ServedLab() { runtime_->shutdown(); }

  emulator::Site& racks() { return *racks_; }
  void serve_for(Duration site_time) {
    runtime_->run_until(runtime_->now() + site_time, [] { return false; });
  }
  void save() {
    LabState state{racks_->truth(), earlier_violations_, swaps_};
    state.violations.insert(state.violations.end(), racks_->violations().begin(), racks_->violations().end());
    state.save();
  }

 private:
  std::vector<emulator::Violation> earlier_violations_;
  std::map<std::string, int> swaps_;
  std::unique_ptr<io::Runtime> runtime_;
  std::unique_ptr<emulator::Site> racks_;
  WithOwnHost endpoints_;
  std::unique_ptr<emulator::Servers> servers_;
};

void print_effect(const emulator::Effect& effect, const Console& console) {
  if (console.wants_json()) {
    console.result(boost::json::object{{"effect", name_of(effect.kind)},
                                       {"when", format_instant(effect.when)},
                                       {"device", effect.device},
                                       {"detail", printable(effect.detail)}});
  } else {
    console.result(Lines{
        {fmt::format("{} {} {} {}", format_instant(effect.when), name_of(effect.kind), effect.device, effect.detail)}});
  }
}

/// The site may know a pod as a platform of its own.
void add_own_commands(const Site& site, emulator::SiteSpec& spec) {
  const Fleet& fleet = site.fleet();
  for (emulator::PodSpec& pod : spec.pods) {
    for (emulator::DeviceSpec& device : pod.devices) {
      const auto id = fleet.find_device(device.name);
      if (id) device.commands = commands_of(*site.profiles().at(fleet[fleet[*id].pod].platform), fleet[*id].role);
    }
  }
}

}  // namespace

ExitCode run_lab_serve(const LabServeOptions& options, const Console& console) {
  const Lab lab = Lab::load();
  const Site site{NamedFiles::unchecked};
  const ClockRate clock = site.fleet().clock;
  LabState kept = LabState::load();
  emulator::SiteSpec spec = lab.racks();
  const std::size_t pods = spec.pods.size();
  kept.restore_into(spec);
  add_own_commands(site, spec);
  swap_devices(options.swaps, spec, kept);
  add_defects(options.defects, spec);
  set_conditions(spec, options.faults, load_site_policy(options.policy), site.fleet());
  if (options.own_scheduler) spec.login_node.clear();

  const GentleInterrupt interrupt;
  ServedLab served{lab, std::move(spec), clock, std::move(kept)};
  // Saved when things go quiet too, so that little is lost if this process is killed.
  std::optional<std::chrono::steady_clock::time_point> save_at;
  served.racks().on_effect([&](const emulator::Effect& effect) {
    save_at = std::chrono::steady_clock::now() + 3s;
    if (options.effects) print_effect(effect, console);
  });
  served.save();
  if (console.wants_json()) {
    console.result(boost::json::object{
        {"serving", true}, {"pods", pods}, {"https_port", lab.ports.https}, {"ssh_port", lab.ports.ssh}});
  } else {
    console.result(Lines{{fmt::format("Serving {} on loopback at {}x: HTTPS on port {}, SSH on port {}. Ctrl-C stops.",
                                      count_of(pods, "pod"), clock.speed, lab.ports.https, lab.ports.ssh)}});
  }
  while (!interrupt.was_asked()) {
    served.serve_for(200ms * clock.speed);
    if (!save_at || std::chrono::steady_clock::now() < *save_at) continue;
    save_at.reset();
    served.save();
  }
  served.save();
  console.say(describe_violations(served.racks().violations()));
  return ExitCode::done;
}

}  // namespace podwave::cli
