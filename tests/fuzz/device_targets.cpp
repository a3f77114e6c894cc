#include "adapters/access/failed.hpp"
#include "adapters/access/parsing.hpp"
#include "adapters/amd/afmctl.hpp"
#include "adapters/amd/agfhc.hpp"
#include "adapters/amd/kernel.hpp"
#include "adapters/amd/rvs.hpp"
#include "adapters/amd/smi.hpp"
#include "adapters/host/edac.hpp"
#include "adapters/host/equipment.hpp"
#include "adapters/host/job_commands.hpp"
#include "adapters/loads/nccl.hpp"
#include "adapters/mellanox/cards.hpp"
#include "adapters/nvidia/dcgm.hpp"
#include "adapters/nvidia/nvlink.hpp"
#include "adapters/nvidia/nvue.hpp"
#include "adapters/nvidia/smi.hpp"
#include "adapters/nvidia/xid.hpp"
#include "adapters/pensando/output.hpp"
#include "adapters/prometheus/answers.hpp"
#include "adapters/redfish/messages.hpp"
#include "adapters/schedulers/kubernetes/objects.hpp"
#include "adapters/schedulers/slurm_jobs.hpp"
#include "adapters/schedulers/slurm_nodes.hpp"
#include "adapters/sonic/output.hpp"
#include "tests/fuzz/targets.hpp"

namespace podwave::test {
namespace {

using namespace adapters;

template <class Parse>
void unless_failed(Parse parse) {
  try {
    static_cast<void>(parse());
  } catch (const Failed&) {
    return;
  } catch (const prometheus::NoAnswer&) {
    return;
  }
}

}  // namespace

void feed_tool_parsers(std::string_view text) {
  const io::CommandOutput output{.out = std::string{text}};
  const std::vector<std::string> tests{"memory"};
  unless_failed([&] { return amd::parse_smi(output); });
  unless_failed([&] { return amd::parse_smi_text(text); });
  unless_failed([&] { return amd::parse_power_samples(text); });
  unless_failed([&] { return amd::parse_fabric_devices(text); });
  unless_failed([&] { return amd::parse_ports(text); });
  unless_failed([&] { return amd::parse_port_counter(text, "errors"); });
  unless_failed([&] { return amd::parse_ping(output); });
  unless_failed([&] { return amd::parse_kernel_state(text); });
  unless_failed([&] { return amd::parse_driver_faults(text); });
  unless_failed([&] { return amd::parse_rvs(output, 4); });
  unless_failed([&] { return amd::parse_agfhc(output, text); });
  unless_failed([&] { return host::parse_edac(output); });
  unless_failed([&] { return host::parse_equipment(output, 1); });
  unless_failed([&] { return host::parse_job_look(output); });
  unless_failed([&] { return loads::parse_nccl_test(output); });
  unless_failed([&] { return mellanox::parse_query(text); });
  unless_failed([&] { return mellanox::parse_cards(output); });
  unless_failed([&] { return nvidia::parse_link_states(text); });
  unless_failed([&] { return nvidia::parse_gpu_state(output); });
  unless_failed([&] { return nvidia::parse_power_settings(text); });
  unless_failed([&] { return nvidia::parse_power_samples(text); });
  unless_failed([&] { return nvidia::parse_loaded_driver(text); });
  unless_failed([&] { return nvidia::parse_dcgm(output, tests); });
  unless_failed([&] { return nvidia::parse_xids(text); });
  unless_failed([&] { return pensando::parse_cards(output); });
  unless_failed([&] { return pensando::parse_ports(output); });
  unless_failed([&] { return pensando::parse_tools_version(text); });
  unless_failed([&] { return pensando::parse_qos(text); });
  unless_failed([&] { return slurm::parse_jobs(text, Instant{}); });
  unless_failed([&] { return slurm::parse_held_by_others(text); });
  unless_failed([&] { return slurm::parse_nodes(text); });
  unless_failed([&] { return sonic::parse_identity(text); });
  unless_failed([&] { return sonic::parse_images(text); });
  unless_failed([&] { return sonic::parse_firmware(text); });
  unless_failed([&] { return sonic::parse_ports(text); });
  unless_failed([&] { return parse_integer(text); });
  unless_failed([&] { return parse_decimal(text); });
}

void feed_reply_parsers(std::string_view text) {
  const Json json = Json::parse(text);
  const io::HttpResponse response{.status = 200, .body = std::string{text}};
  unless_failed([&] { return redfish::parse_messages(json["Messages"]); });
  unless_failed([&] { return redfish::parse_task(json); });
  unless_failed([&] { return redfish::parse_task_state(json); });
  unless_failed([&] { return nvidia::parse_switch_job(1, json); });
  unless_failed([&] { return nvidia::nvos_version(json, "next"); });
  unless_failed([&] { return kubernetes::parse_node(json, "nvidia.com/gpu"); });
  unless_failed([&] { return kubernetes::parse_tenant(json); });
  unless_failed([&] { return prometheus::read_answer(response); });
}

}  // namespace podwave::test
