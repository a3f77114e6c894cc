#include <boost/json/value.hpp>

#include "adapters/transports/transports.hpp"
#include "cli/app/lab.hpp"
#include "cli/commands/emulation.hpp"
#include "cli/render/truth_view.hpp"

namespace podwave::cli {
namespace {

io::Task<> ask(io::Http& http, io::HttpRequest request, std::optional<io::Fault>& fault) {
  const io::HttpResult reply = co_await http.send(std::move(request));
  if (!reply) fault = reply.error();
}

/// Has a running `lab serve` write its state down. Without one, the state is as the last one left it.
void bring_state_up_to_date(const Lab& lab) {
  const auto runtime = io::make_real_runtime({});
  const auto http = io::make_https_client(*runtime, std::filesystem::path{Lab::folder} / "ca.pem");
  std::optional<io::Fault> fault;
  runtime->complete(ask(*http, {.address = {std::string{Lab::own_host}, lab.ports.https}, .target = "/state"}, fault));
  runtime->shutdown();
  if (fault && fault->kind == io::Fault::Kind::lost) throw DeviceTrouble{"the lab does not answer: " + fault->message};
}

}  // namespace

ExitCode run_lab_truth(const LabTruthOptions& /*options*/, const Console& console) {
  bring_state_up_to_date(Lab::load());
  const LabState state = LabState::load();
  if (state.devices.empty()) throw InputError{"this lab has never been served; start `podwave lab serve` first"};
  if (console.wants_json()) {
    boost::json::array devices;
    for (const emulator::DeviceTruth& device : state.devices) devices.push_back(truth_json(device));
    console.result(
        boost::json::object{{"devices", std::move(devices)}, {"violations", violations_json(state.violations)}});
  } else {
    console.result(describe_truth(state.devices));
    console.result(describe_violations(state.violations));
  }
  return state.violations.empty() ? ExitCode::done : ExitCode::exceptions;
}

}  // namespace podwave::cli
