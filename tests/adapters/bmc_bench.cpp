#include "tests/adapters/bmc_bench.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/emulator/in_process.hpp"
#include "adapters/schedulers/schedulers.hpp"
#include "tests/support/captured_tree.hpp"

namespace podwave::test {
namespace {

using namespace std::chrono_literals;
using adapters::redfish::HazardWatch;

struct NoPrograms : io::Programs {
  io::Task<io::CommandResult> run(std::vector<std::string> /*words*/, std::chrono::seconds /*timeout*/) override {
    throw std::logic_error{"hazards are read with no program"};
  }
};

Secret password_of(const Credential& /*credential*/) {
  return Secret{"right"};
}

io::Task<> check_into(adapters::Attempt& attempt, HazardMeasurement& found) {
  const Success success = co_await adapters::redfish::measure_hazards(attempt);
  found = std::get<HazardMeasurement>(success.measurement);
}

io::Task<> look_into(HazardWatch& watch, HazardMeasurement& sum, std::size_t& ended) {
  const HazardMeasurement found = co_await watch.look();
  sum.alarms.insert(sum.alarms.end(), found.alarms.begin(), found.alarms.end());
  sum.unread.insert(sum.unread.end(), found.unread.begin(), found.unread.end());
  sum.sensors += found.sensors;
  ++ended;
}

}  // namespace

struct BmcBench::Readers {
  explicit Readers(BmcBench& bench)
      : ssh(emulator::make_in_process_ssh(*bench.runtime_, bench.site_->endpoints())),
        peers(bench.fleet_, {*bench.runtime_, bench, *ssh, programs, password_of}) {}

  std::unique_ptr<io::Ssh> ssh;
  NoPrograms programs;
  adapters::Peers peers;
  adapters::Schedulers schedulers{peers};
  adapters::Errand errand{peers, 0s};
};

BmcBench::BmcBench(int trays, int shelves, const std::multimap<std::string, emulator::Defect>& defects)
    : runtime_(io::make_virtual_runtime(parse_instant("2026-03-01T12:00:00Z").value())) {
  fleet_.add(Pod{.name = "pod"});
  emulator::PodSpec pod{.name = "pod", .model = emulator::Model::gb200_nvl72};
  const auto root = std::make_shared<Credential>(Credential{.user = "root"});
  for (int number = 1; number <= trays + shelves; ++number) {
    const bool is_tray = number <= trays;
    const Role role = is_tray ? Role::compute : Role::power;
    emulator::DeviceSpec spec{.name = is_tray ? fmt::format("c{}", number) : fmt::format("p{}", number - trays),
                              .kind = parse_enum<emulator::DeviceKind>(name_of(role)).value(),
                              .bmc = fmt::format("127.0.1.{}", number),
                              .os = is_tray ? fmt::format("127.0.2.{}", number) : ""};
    for (const auto& [device, defect] : defects) {
      if (device == spec.name) spec.defects.push_back(defect);
    }
    fleet_.add(Device{.name = spec.name, .role = role, .bmc = Endpoint{.host = spec.bmc, .credential = root}});
    pod.devices.push_back(std::move(spec));
  }
  site_ = emulator::make_site(*runtime_, {.pods = {pod}, .login_node = "127.0.0.9", .bmc = {"root", Secret{"right"}}});
  http_ = emulator::make_in_process_http(*runtime_, site_->endpoints());
  readers_ = std::make_unique<Readers>(*this);
}

BmcBench::BmcBench(std::filesystem::path capture) : BmcBench(1, 0) {
  capture_ = std::move(capture);
}

BmcBench::~BmcBench() {
  runtime_->shutdown();
}

std::optional<io::HttpResponse> BmcBench::prepared_answer(const std::string& target) const {
  const std::string path = target.substr(0, target.find('?')).substr(std::string_view{"/redfish/v1/"}.size());
  if (const auto body = bodies.find(path); body != bodies.end()) {
    return io::HttpResponse{.status = body->second.empty() ? 404 : 200, .body = body->second};
  }
  if (capture_.empty()) return std::nullopt;
  const auto body = captured_body(capture_, target);
  return io::HttpResponse{.status = body ? 200 : 404, .body = body.value_or("")};
}

io::Task<io::HttpResult> BmcBench::send(io::HttpRequest request) {
  ++requests;
  const auto is_addressed = [&](const Device& device) { return device.bmc->host == request.address.host; };
  const std::string name = std::ranges::find_if(fleet_.devices(), is_addressed)->name;
  if (delays.contains(name)) co_await runtime_->sleep_for(delays.at(name));
  if (faults.contains(name)) co_return faults.at(name);
  if (auto answer = prepared_answer(request.target)) co_return std::move(*answer);
  co_return co_await http_->send(std::move(request));
}

HazardMeasurement BmcBench::check() {
  std::vector<Report> reports;
  adapters::Attempt attempt{
      readers_->peers, readers_->schedulers, {.members = fleet_.pods().front().devices, .allowed = 5min}, reports};
  HazardMeasurement found;
  runtime_->complete(check_into(attempt, found));
  return found;
}

std::unique_ptr<HazardWatch> BmcBench::watch(const std::vector<std::string>& devices) {
  std::vector<DeviceId> ids;
  ids.reserve(devices.size());
  for (const std::string& name : devices) ids.push_back(fleet_.find_device(name).value());
  return std::make_unique<HazardWatch>(readers_->errand, ids);
}

HazardMeasurement BmcBench::look(const std::vector<HazardWatch*>& watches) {
  HazardMeasurement sum;
  std::size_t ended = 0;
  for (HazardWatch* watch : watches) runtime_->spawn(look_into(*watch, sum, ended));
  runtime_->run_until(now() + 20s, [] { return false; });
  if (ended != watches.size()) throw std::logic_error{"a look has outlasted the time between two"};
  return sum;
}

std::vector<std::string> BmcBench::alarms_in(const HazardMeasurement& found) const {
  std::vector<std::string> lines;
  lines.reserve(found.alarms.size());
  for (const Alarm& alarm : found.alarms) {
    lines.push_back(fmt::format("{} {}: {}", fleet_[alarm.device].name, name_of(alarm.kind), alarm.detail));
  }
  return lines;
}

}  // namespace podwave::test
