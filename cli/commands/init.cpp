#include <boost/json/value.hpp>
#include <fmt/core.h>

#include "cli/app/site.hpp"
#include "cli/commands/commands.hpp"
#include "plans/base/files.hpp"
#include "plans/import/site_files.hpp"

namespace podwave::cli {
namespace {

constexpr std::string_view fleet_opening =
    R"yaml(# What exists. `podwave check` finds mistakes here, and `podwave scan` tries every address and login.
format: 1

# A secret is never written here: it is read from a file, relative to this one.
)yaml";

constexpr std::string_view fleet_rest = R"yaml(
# Without these, the system's certificate authorities and your known hosts are trusted.
# trust: {ca_file: secrets/bmc-ca.pem, known_hosts: secrets/known_hosts}

# Slurm's commands run on this machine, or add `login: HOST`. Use `type: none` only where no jobs run.
schedulers:
  train: {type: slurm}

# A pod is one NVLink domain. Ranges expand side by side: c01 gets c01-bmc.
# `podwave platforms` lists the platforms. `podwave import` writes a table of pods from CSV, NetBox or Slurm.
pods: []
#  - name: p001
#    platform: gb300-nvl72
#    labels: {building: b1}
#    devices:
#      - {role: compute, name: "r001-c[01-18]", bmc: "r001-c[01-18]-bmc.example", os: "r001-c[01-18].example"}
#      - {role: switch, name: "r001-s[1-9]", os: "r001-s[1-9].example"}
#      - {role: power, name: "r001-ps[1-8]", bmc: "r001-ps[1-8].example"}

# The gates' queries go here: see docs/prometheus.md. These two suit dcgm-exporter.
# prometheus:
#   url: http://prometheus.example:9090
#   node_label: Hostname
#   queries:
#     interruptions: sum by (Hostname) (DCGM_EXP_XID_ERRORS_COUNT) > 0
#     busy: avg by (Hostname) (DCGM_FI_DEV_GPU_UTIL > bool 10)

# For a large site, in place of podwave.db: see docs/campus.md.
# database: postgresql://db.example/podwave

# Tells your repair system of hardware that podwave has taken out of service.
# hooks: {on_quarantine: {command: [hooks/open-ticket]}}
)yaml";

constexpr std::string_view policy_text = R"yaml(# How carefully to go. These are the defaults.
format: 1

waves:                             # `up_to` is cumulative; a bake is the wait before the next wave
  - {name: canary, pods: 1, per: platform, bake: 1h}
  - {name: early, up_to: 2%, bake: 1h}
  - {name: tenth, up_to: 10%, bake: 30m}
  - {name: rest, up_to: 100%}

limits:                            # a count of pods or a share, which is never less than one pod
  out_of_service: 2%
  failed_pods: 2%                  # more than this rolled back or quarantined halts the rollout
  # ramp: 5MW/min                  # the most that stress tests may raise or drop the site's load
  # stress_power: 2MW              # the most that they may draw together

staging: under-jobs                # or after-drain
rollback: failing-pods             # or platform: all its updated pods go back when the release is blamed

pod:
  min_healthy_gpus: 100%           # with 88%, a rack returns on 64 of 72 GPUs while a tray stays behind

gates:
  before: {on_fail: rollback}      # observe, pause or rollback
  health: {on_fail: rollback}
  links: {on_fail: rollback}
  stress: {sustained: 5m, pulse: 2m, on_fail: rollback}
  performance: {tolerate: 2%, on_fail: pause}
  interruptions: {on_fail: pause}  # to see rarer faults, add `holdback: 5%, watch: 24h`
  # site:                          # your own: a Prometheus query, or a command
  #   - {name: heat, query: "max by (Hostname) (DCGM_FI_DEV_GPU_TEMP)", per: node, max: 85}
)yaml";

constexpr std::string_view release_text =
    R"(# Copy this to NAME.yaml and fill it in. A component that is left out is left alone.
format: 1
name: 2026.03
# previous: [2026.01.yaml]         # releases that the fleet may be running: their images are the way back
# all_or_nothing: true             # a failure on one platform halts them all

platforms:
  gb300-nvl72:
    compute.bmc:
      version: GB200Nvl-25.08-9    # as `podwave scan` shows it once it runs
      image: images/nvfw_GB300-P4058.fwpkg
      sha256: "0000000000000000000000000000000000000000000000000000000000000000"
    compute.hmc:                   # one package, several inventory entries
      expect: {HGX_FW_BMC_0: GB200Nvl-25.08-B, "HGX_FW_GPU_*": 97.10.4A.00.1F}
      image: images/nvfw_GB300-P4059.fwpkg
      sha256: "0000000000000000000000000000000000000000000000000000000000000000"
    compute.driver:
      version: 580.126.20
      packages: [nvidia-driver-580-open=580.126.20-1ubuntu1, nvidia-imex=580.126.20-1]
)";

constexpr std::string_view ignore_text = "/secrets/\n/podwave.db*\n*.plan\n*.previous\n";

}  // namespace

ExitCode run_init(const InitOptions& options, const Console& console) {
  const std::filesystem::path folder = options.folder;
  if (std::filesystem::exists(folder / fleet_file)) {
    throw InputError{fmt::format("{} is there already; nothing was written", (folder / fleet_file).string())};
  }
  const std::string fleet_text = fmt::format("{}{}{}", fleet_opening, importing::sample_credentials, fleet_rest);
  Lines lines;
  boost::json::array written;
  for (const auto& [file, text] : {std::pair{folder / fleet_file, std::string_view{fleet_text}},
                                   {folder / policy_file, policy_text},
                                   {folder / release_folder / "release.yaml.example", release_text},
                                   {folder / ".gitignore", ignore_text}}) {
    if (std::filesystem::exists(file)) continue;
    write_file(file, text);
    lines.push_back({"Wrote " + file.lexically_normal().string()});
    written.emplace_back(file.lexically_normal().string());
  }
  lines.push_back(
      {"Describe your pods in fleet.yaml or `podwave import` them, then run `podwave check` and `podwave scan`."});
  console.wants_json() ? console.result(boost::json::object{{"files", written}}) : console.result(lines);
  return ExitCode::done;
}

}  // namespace podwave::cli
