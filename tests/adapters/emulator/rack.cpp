#include "tests/adapters/emulator/rack.hpp"

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "adapters/emulator/blueprint.hpp"
#include "tests/adapters/task_results.hpp"

namespace podwave::emulator::testing {
namespace {

io::Login login() {
  return {"admin", Secret("right")};
}

template <class T, class Kept>
io::Task<> keep(io::Task<T> task, Kept kept) {
  T value = co_await std::move(task);
  kept(std::move(value));
}

Answer answer_from(const io::HttpResult& result) {
  if (!result) return {};
  return {result->status, result->headers, result->body};
}

std::string reset_type(std::string_view type) {
  return fmt::format(R"({{"ResetType":"{}"}})", type);
}

}  // namespace

SiteSpec small_site(std::size_t pods, std::size_t trays, Model model, const Oddities& oddities) {
  const Blueprint& blueprint = blueprint_of(model);
  const Account account{login().user, login().password};
  SiteSpec spec{.login_node = "login", .bmc = account, .switch_os = account, .host = account};
  for (std::size_t number = 0; number < pods; ++number) {
    PodSpec& pod = spec.pods.emplace_back();
    pod.model = model;
    pod.name = std::string(1, static_cast<char>('a' + number));
    for (std::size_t tray = 1; tray <= trays; ++tray) {
      const std::string name = pod.name + std::to_string(tray);
      pod.devices.push_back({name, DeviceKind::compute_tray, name + "-bmc", name});
    }
    for (const std::string& name : {pod.name + "s1", pod.name + "s2"}) {
      if (blueprint.switches.per_rack == 0) break;
      pod.devices.push_back({name, DeviceKind::switch_tray, blueprint.has_switch_bmcs ? name + "-bmc" : "", name});
    }
    if (blueprint.shelves.per_rack > 0)
      pod.devices.push_back({pod.name + "p1", DeviceKind::power_shelf, pod.name + "p1-bmc"});
    for (DeviceSpec& device : pod.devices) device.oddities = oddities;
  }
  return spec;
}

std::string Answer::at(std::string_view pointer) const {
  boost::json::error_code error;
  const boost::json::value document = boost::json::parse(body, error);
  const boost::json::value* found = error ? nullptr : document.find_pointer(pointer, error);
  if (found == nullptr) return "(none)";
  return found->is_string() ? std::string(found->get_string()) : boost::json::serialize(*found);
}

Rack::Rack(SiteSpec spec, ImageSize size) : runtime_(io::make_virtual_runtime(*parse_instant("2026-03-01T12:00:00Z"))) {
  for (const Generation generation : {Generation::old_release, Generation::new_release}) {
    releases_[generation] = write_lab_images(folder_.path(), spec.pods.front().model, spec.pods, generation, size);
  }
  learn_lab_images(spec);
  site_ = make_site(*runtime_, std::move(spec));
  http_ = make_in_process_http(*runtime_, site_->endpoints());
  ssh_ = make_in_process_ssh(*runtime_, site_->endpoints());
}

Rack::~Rack() {
  runtime_->shutdown();
}

void Rack::wait_until(Instant when) {
  runtime_->complete(runtime_->sleep_until(when));
}

Duration Rack::time_until(const std::function<bool()>& condition) {
  const Instant began = now();
  while (!condition() && now() < began + 1h) wait(1s);
  return std::chrono::round<std::chrono::duration<std::int64_t, std::ratio<10>>>(now() - began);
}

std::filesystem::path Rack::image(std::string_view component, Generation generation) const {
  return std::ranges::find(releases_.at(generation), component, &LabComponent::name)->image;
}

io::HttpRequest Rack::request(const std::string& host, std::string target, std::string json) {
  const io::Method method = json.empty() ? io::Method::get : io::Method::post;
  return {{host, 443}, method, std::move(target), login(), std::move(json), {}, 15min};
}

io::HttpRequest Rack::upload(const std::string& tray, std::filesystem::path file, const std::string& parameters) {
  io::HttpRequest form = request(tray + "-bmc", push_uri);
  form.method = io::Method::post;
  form.form = {{"UpdateParameters", "application/json", "{" + parameters + "}"},
               {"UpdateFile", "application/octet-stream", std::move(file)}};
  return form;
}

Answer Rack::send(io::HttpRequest request) {
  return answer_from(test::result_of(*runtime_, http_->send(std::move(request))));
}

std::shared_ptr<std::optional<Answer>> Rack::begin(io::HttpRequest request) {
  auto answer = std::make_shared<std::optional<Answer>>();
  runtime_->spawn(
      keep(http_->send(std::move(request)), [answer](const io::HttpResult& result) { *answer = answer_from(result); }));
  return answer;
}

void Rack::pace(const std::string& subject) {
  wait_until(last_looks_[subject] + 2s);
  last_looks_[subject] = now();
}

Answer Rack::get(const std::string& host, const std::string& target) {
  pace(host + target.substr(0, target.find('?')));
  return send(request(host, target));
}

Answer Rack::post(const std::string& host, const std::string& target, const std::string& json) {
  return send(request(host, target, json));
}

std::string Rack::push(const std::string& tray, const std::filesystem::path& file, const std::string& parameters) {
  const Answer answer = send(upload(tray, file, parameters));
  REQUIRE(answer.status == 202);
  return answer.at("/@odata.id");
}

Answer Rack::finish(const std::string& tray, const std::string& task) {
  Answer answer = get(tray + "-bmc", task);
  while (answer.at("/TaskState") == "Running") answer = get(tray + "-bmc", task);
  return answer;
}

Answer Rack::flash(const std::string& tray, const std::filesystem::path& file, const std::string& parameters) {
  return finish(tray, push(tray, file, parameters));
}

Answer Rack::power(const std::string& tray, const std::string& type) {
  return post(tray + "-bmc", host_system + "/Actions/ComputerSystem.Reset", reset_type(type));
}

Answer Rack::cycle_aux(const std::string& tray) {
  return post(tray + "-bmc", "/redfish/v1/Chassis/BMC_0/Actions/Oem/NvidiaChassis.AuxPowerReset",
              reset_type("AuxPowerCycle"));
}

Answer Rack::reset_manager(const std::string& tray, const std::string& manager) {
  return post(tray + "-bmc", "/redfish/v1/Managers/" + manager + "/Actions/Manager.Reset",
              reset_type("GracefulRestart"));
}

void Rack::activate(const std::string& tray) {
  power(tray, "ForceOff");
  wait(1min);
  REQUIRE(cycle_aux(tray).status == 204);
  wait(5min);
  power(tray, "On");
  wait(8min);
}

void Rack::reboot(const std::string& tray) {
  power(tray, "ForceRestart");
  wait(9min);
}

std::string Rack::install_on_switch(const std::string& tray, const std::string& part) {
  const std::filesystem::path file = image("switch." + part);
  const std::string name = file.filename();
  const std::map<std::string, std::string> resources{{"bmc", "platform/firmware/BMC"},
                                                     {"bios", "platform/firmware/BIOS"},
                                                     {"cpld", "platform/firmware/CPLD1"},
                                                     {"os", "system/image"}};
  REQUIRE_FALSE(put(tray, file, (part == "os" ? "/host/nos-images/" : "/host/fw-images/" + part + "/") + name));
  const Answer answer = post(tray, fmt::format("/nvue_v1/{}/files/{}", resources.at(part), name),
                             R"({"@install":{"state":"start","parameters":{"force":false,"reboot":"no"}}})");
  REQUIRE(answer.status == 201);
  return "/nvue_v1/action/" + answer.body;
}

Answer Rack::restart_switch(const std::string& tray) {
  return post(tray, "/nvue_v1/system", R"({"@power-cycle":{"state":"start","parameters":{"force":true}}})");
}

std::optional<io::Fault> Rack::put(const std::string& host, const std::filesystem::path& file,
                                   const std::string& path) {
  return test::result_of(*runtime_, ssh_->put({{host, 22}, login()}, file, path, 1h));
}

io::CommandResult Rack::run_now(const std::string& host, const std::string& command, std::chrono::seconds timeout) {
  return test::result_of(*runtime_, ssh_->run({{host, 22}, login()}, command, timeout));
}

io::CommandOutput Rack::run(const std::string& host, const std::string& command) {
  pace(host + command);
  const io::CommandResult result = run_now(host, command);
  return result ? *result : io::CommandOutput{-1, "", result.error().message};
}

void Rack::run_detached(const std::string& host, const std::string& command) {
  run(host, "setsid -f " + command + " >/dev/null 2>&1");
}

int Rack::drain(const std::string& nodes, const std::string& reason) {
  return run("login", fmt::format("scontrol update NodeName={} State=DRAIN Reason='{}'", nodes, reason)).status;
}

int Rack::resume(const std::string& nodes) {
  return run("login", fmt::format("scontrol update NodeName={} State=RESUME", nodes)).status;
}

DeviceTruth Rack::truth(const std::string& device) {
  const std::vector<DeviceTruth> all = site_->truth();
  return *std::ranges::find(all, device, &DeviceTruth::name);
}

Words Rack::violations() const {
  Words kinds;
  for (const Violation& violation : site_->violations()) kinds.emplace_back(name_of(violation.kind));
  return kinds;
}

}  // namespace podwave::emulator::testing
