// afmctl, as far as AMD's cluster suite and operators' scripts show it.
#include <fmt/core.h>

#include "adapters/emulator/amd/amdgpu.hpp"
#include "adapters/emulator/amd/network.hpp"
#include "adapters/emulator/devices/pod.hpp"
#include "adapters/emulator/to_number.hpp"
#include "plans/base/text.hpp"

namespace podwave::emulator {
namespace {

constexpr int ports_to_each_switch_tray = 6;

class Afm {
 public:
  Afm(Amdgpu& driver, shell::Call& call)
      : driver_(driver), tray_(driver.tray()), model_(driver.host().gpus().model()), call_(call) {}

  int run() {
    if (!call_.is_root) return call_.fail(1, "ERROR: permission denied");
    if (driver_.gpus() == 0) return call_.fail(1, "ERROR: no IFoE device found");
    const auto addresses = call_.take_value("-b --bdf");
    for (int gpu = 0; !addresses && gpu < driver_.gpus(); ++gpu) chosen_.push_back(gpu);
    if (addresses && !choose(*addresses)) return call_.fail(1, "ERROR: no such device");
    if (call_.arguments.size() > 1 && call_.arguments[0] == "test" && call_.arguments[1] == "ping") return ping();
    const std::string command = join(call_.arguments, " ");
    if (command == "show device --json") return show("devices", &Afm::device);
    if (command == "show port --json") return show("device", &Afm::ports);
    if (command == "show port statistics fec --json") return show("devices", &Afm::statistics);
    return call_.reject(2, command);
  }

 private:
  bool choose(std::string_view addresses) {
    const auto asked = split(addresses, ',');
    for (const std::string_view address : asked) {
      for (int gpu = 0; gpu < driver_.gpus(); ++gpu) {
        if (address == Amdgpu::slot(gpu) + ".1") chosen_.push_back(gpu);
      }
    }
    return chosen_.size() == asked.size();
  }

  int show(std::string_view envelope, std::string (Afm::*fields)(int) const) const {
    std::string devices;
    for (const int gpu : chosen_)
      add_item(devices, fmt::format(R"({{"bdf":"{}.1",{}}})", Amdgpu::slot(gpu), (this->*fields)(gpu)));
    call_.print(fmt::format("{{\"{}\":[{}]}}\n", envelope, devices));
    return 0;
  }

  [[nodiscard]] int first_accelerator() const { return static_cast<int>(tray_.index()) * model_.per_tray; }

  [[nodiscard]] std::string device(int gpu) const {
    const bool is_active = driver_.host().is_in_fabric();
    const int first = first_accelerator();
    const std::string local = fmt::format("{}-{}", first, first + model_.per_tray - 1);
    std::string vpod = fmt::format("0-{}", std::ssize(tray_.pod().trays()) * model_.per_tray - 1);
    if (driver_.has(InstinctQuirk::vpod_moves) && driver_.has_rebooted()) vpod = local;
    return fmt::format(
        R"("spec":{{"accelerator_id":"{}","config_phase":"{}","virtualization_mode":"bare-metal",)"
        R"("local_accelerators":"{}","vpod_accelerators":"{}","capability":{{"num_network_port":"{}"}}}})",
        first + gpu, is_active ? "ACTIVE" : "PROVIDER", local, is_active ? vpod : "", model_.links);
  }

  [[nodiscard]] bool is_up(int gpu, int port) const {
    const char lanes = driver_.lane_bitmap(gpu).at(static_cast<std::size_t>(port / 2));
    if (lanes == '0' || (lanes == '3' && port % 2 == 1) || !driver_.host().is_in_fabric()) return false;
    const auto& switches = tray_.pod().switches();
    const Device& far_end = *switches[static_cast<std::size_t>(port / ports_to_each_switch_tray) % switches.size()];
    return is_switch_port_up(far_end, tray_.index(),
                             gpu * ports_to_each_switch_tray + port % ports_to_each_switch_tray);
  }

  [[nodiscard]] std::string ports(int gpu) const {
    std::string listed;
    for (int port = 0; port < model_.links; ++port) {
      add_item(
          listed,
          fmt::format(R"({{"id":"{}","spec":{{"station_id":"{}"}},"status":{{"link_status":"{}","speed":"{:.0f}G"}}}})",
                      port, port / 2, is_up(gpu, port) ? "LINK_UP" : "NO_PHY_LINK, PCS_NO_BLOCK_LOCK",
                      8 * model_.link_speed));
    }
    return fmt::format(R"("port":[{}])", listed);
  }

  [[nodiscard]] std::string statistics(int gpu) const {
    std::string listed;
    for (int port = 0; port < model_.links; ++port) {
      add_item(listed,
               fmt::format(
                   R"({{"station_id":"{}","port_id":"{}","statistics":{{"fec_cw_symbol_errs_uncorrectable":"{}"}}}})",
                   port / 2, port, driver_.host().gpus().link(gpu, port).errors));
    }
    return fmt::format(R"("ports":[{}])", listed);
  }

  /// Empty if the list is malformed.
  [[nodiscard]] std::vector<int> ports_in(std::string_view ranges) const {
    std::vector<int> numbers;
    for (const std::string_view range : split(ranges, ',')) {
      const auto first = to_number<int>(split(range, '-').front());
      const auto last = to_number<int>(split(range, '-').back());
      if (!first || !last || *last >= model_.links) return {};
      for (int port = *first; port <= *last; ++port) numbers.push_back(port);
    }
    return numbers;
  }

  /// Only within the tray. It exits with 0 whatever is lost, and a weak link loses every other ping.
  int ping() {
    const int count = to_number<int>(call_.take_value("-c").value_or("1")).value_or(0);
    const auto to = to_number<int>(call_.take_value("--dst-accelerator").value_or(""));
    const std::vector<int> used = ports_in(call_.take_value("-p").value_or(fmt::format("0-{}", model_.links - 1)));
    const int peer = to.value_or(-1) - first_accelerator();
    if (!call_.take_flag("--skip-pass") || call_.arguments.size() != 2 || chosen_.size() != 1 || count < 1 ||
        used.empty() || peer < 0 || peer >= driver_.gpus()) {
      return call_.reject(2, "this form of ping");
    }
    const int gpu = chosen_.front();
    call_.print(
        fmt::format("{}.1                   : Ping test results ({} pings per port pair)\n"
                    "Accel ID    Port#     IFoE Req        IFoE Rsp        Non-IFoE\n",
                    Amdgpu::slot(gpu), count));
    const auto sent = static_cast<int>(used.size()) * count;
    int lost = 0;
    for (const int port : used) {
      const bool is_weak = driver_.host().gpus().link(gpu, port).gigabytes_per_second < model_.link_speed;
      int answered = is_weak ? count / 2 : count;
      if (!is_up(gpu, port) || !is_up(peer, port)) answered = 0;
      if (answered == count) continue;
      lost += count - answered;
      call_.print(fmt::format("{0:<12}{1:<10}{2}/{3} FAIL        {2}/{3} FAIL        {2}/{3} FAIL\n", *to, port,
                              answered, count));
    }
    call_.print("\nSummary:\n");
    for (const char* kind : {"IFoE Request", "IFoE Response", "Non-IFoE"}) {
      call_.print(fmt::format("  {0:16}: {1}/{2} PASS, {3}/{2} fail ({4:.2f}% loss)\n", kind, sent - lost, sent, lost,
                              100.0 * lost / sent));
    }
    return 0;
  }

  Amdgpu& driver_;
  const ComputeTray& tray_;
  const GpuModel& model_;
  shell::Call& call_;
  std::vector<int> chosen_;
};

}  // namespace

shell::Job afmctl(Amdgpu& driver, shell::Call& call) {
  co_return Afm(driver, call).run();
}

}  // namespace podwave::emulator
