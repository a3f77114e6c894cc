#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "cli/app/interrupt.hpp"
#include "cli/app/lab.hpp"
#include "cli/app/lab_endpoints.hpp"
#include "cli/app/lab_repairs.hpp"
#include "cli/app/site.hpp"
#include "cli/app/twin.hpp"
#include "cli/app/twin_racks.hpp"
#include "cli/render/truth_view.hpp"
#include "plans/base/text.hpp"

namespace podwave::cli {
namespace {

using namespace std::chrono_literals;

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
  LabEndpoints& endpoints() { return endpoints_; }
  [[nodiscard]] emulator::Handshakes handshakes() const { return servers_->handshakes(); }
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
  LabEndpoints endpoints_;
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

void print_request(const std::string& host, const emulator::WebRequest& request, const Console& console) {
  const std::string target = printable(request.target);
  if (console.wants_json()) {
    console.result(boost::json::object{{"request", name_of(request.method)},
                                       {"host", host},
                                       {"target", target},
                                       {"password", request.login.has_value()}});
  } else {
    console.result(Lines{{fmt::format("{} {} {}", name_of(request.method), host, target)}});
  }
}

void print_traffic(const LabTraffic& traffic, emulator::Handshakes handshakes, const Console& console) {
  if (console.wants_json()) {
    console.result(boost::json::object{{"serving", false},
                                       {"requests", traffic.requests},
                                       {"full_handshakes", handshakes.full},
                                       {"resumed_handshakes", handshakes.resumed},
                                       {"commands", traffic.commands},
                                       {"logins", traffic.logins},
                                       {"bytes_uploaded", traffic.bytes_uploaded}});
  } else {
    console.say(
        fmt::format("Served {} on {}, {} of them resumed, and {} after {}.", count_of(traffic.requests, "request"),
                    count_of(handshakes.full + handshakes.resumed, "TLS connection"), with_commas(handshakes.resumed),
                    count_of(traffic.commands, "command"), count_of(traffic.logins, "SSH login")));
  }
}

void fill_mirrors(emulator::SiteSpec& spec) {
  std::error_code none_there;
  for (const auto& file :
       std::filesystem::directory_iterator{std::filesystem::path{release_folder} / "images", none_there})
    spec.mirrored_files.emplace(file.path().filename().string(), file.path().string());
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
  fill_mirrors(spec);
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
  if (options.requests) {
    served.endpoints().on_request = [&](const std::string& host, const emulator::WebRequest& request) {
      print_request(host, request, console);
    };
  }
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
  print_traffic(served.endpoints().traffic(), served.handshakes(), console);
  console.say(describe_violations(served.racks().violations()));
  return ExitCode::done;
}

}  // namespace podwave::cli
