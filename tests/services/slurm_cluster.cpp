#include "tests/services/slurm_cluster.hpp"

#include <cstdlib>
#include <system_error>

#include <fcntl.h>
#include <fmt/core.h>
#include <sched.h>

#include "plans/base/text.hpp"
#include "tests/support/skipping.hpp"

namespace podwave::test {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

constexpr const char* settings = R"(ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket={0}/munge.socket
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
MpiDefault=none
ProctrackType=proctrack/pgid
TaskPlugin=task/none
SlurmdParameters=config_overrides
SlurmdTimeout=0
MessageTimeout=100
MinJobAge=3600
JobRequeue=0
StateSaveLocation={0}/state
SlurmdSpoolDir={0}/spool-%n
SlurmctldPidFile={0}/slurmctld.pid
SlurmdPidFile={0}/%n.pid
NodeName=p[001-002]-c[01-18] NodeHostname=localhost NodeAddr=127.0.0.1 Port=[17001-17036] CPUs=1
PartitionName=batch Nodes=ALL Default=YES State=UP
)";

constexpr const char* start_daemons = R"(set -e
cd "$0"
mungekey --create --keyfile=munge.key
munged --force --key-file="$0/munge.key" --socket="$0/munge.socket" --pid-file="$0/munge.pid" \
  --seed-file="$0/munge.seed" --log-file="$0/munge.log"
slurmctld -D -c &
controller=$!
until scontrol ping | grep -q UP; do kill -0 $controller; sleep 0.1; done
for node in $(sinfo -h -N -o %N); do slurmd -D -N "$node" & done
wait $controller
)";

/// Whatever the command starts, a job included, ends with it.
Words in_own_process_space(const Words& command) {
  Words words{"unshare", "--pid", "--kill-child", "--mount-proc"};
  words.insert(words.end(), command.begin(), command.end());
  return words;
}

}  // namespace

std::unique_ptr<SlurmCluster> SlurmCluster::start_or_skip() {
  for (const std::string program : {"slurmctld", "slurmd", "scontrol", "munged", "ip", "unshare"}) {
    if (Process{{"sh", "-c", "command -v " + program}}.wait().status != 0) {
      skip(fmt::format("{} is not in PATH; as root, run `scripts/install-packages slurm`", program));
      return nullptr;
    }
  }
  const Finished trial = Process{in_own_process_space({"unshare", "--net", "--uts", "true"})}.wait();
  if (trial.status != 0) {
    skip(fmt::format("Slurm runs in namespaces of its own, which takes root's rights: {}", trim(trial.err)));
    return nullptr;
  }

  auto cluster = std::make_unique<SlurmCluster>();
  // The daemons listen on the address of the host's name. With 127.0.0.1 alone, they can look up no name.
  run({"hostname", "localhost"});
  run({"ip", "link", "set", "lo", "up"});
  run({"ip", "address", "add", "127.0.0.2/8", "dev", "lo"});
  cluster->configure();
  cluster->daemons_ =
      std::make_unique<Process>(in_own_process_space({"sh", "-c", start_daemons, cluster->folder_.path()}));
  eventually("Slurm's nodes to be idle", [&] {
    if (!cluster->daemons_->is_running()) throw std::runtime_error{"Slurm ended:\n" + cluster->daemons_->err()};
    return Process{{"sinfo", "-h", "-o", "%D %t"}}.wait().out == "36 idle\n";
  });
  return cluster;
}

SlurmCluster::SlurmCluster()
    : outer_network_(open("/proc/self/ns/net", O_RDONLY | O_CLOEXEC)),
      outer_host_name_(open("/proc/self/ns/uts", O_RDONLY | O_CLOEXEC)) {
  if (unshare(CLONE_NEWNET | CLONE_NEWUTS) != 0) throw std::system_error{errno, std::generic_category(), "unshare"};
}

SlurmCluster::~SlurmCluster() {
  daemons_.reset();
  unsetenv("SLURM_CONF");
  setns(outer_network_.get(), CLONE_NEWNET);
  setns(outer_host_name_.get(), CLONE_NEWUTS);
}

void SlurmCluster::configure() const {
  // A user without rights must reach the settings and the socket too.
  fs::permissions(folder_.path(), fs::perms::others_exec, fs::perm_options::add);
  write_file(folder_ / "slurm.conf", fmt::format(settings, folder_.path().string()));
  write_file(folder_ / "cgroup.conf", "CgroupPlugin=cgroup/v1\n");
  setenv("SLURM_CONF", (folder_ / "slurm.conf").c_str(), 1);
}

std::string SlurmCluster::run(const Words& words) {
  const Finished finished = Process{words}.wait();
  if (finished.status != 0) throw std::runtime_error{fmt::format("{}: {}", join(words, " "), finished.err)};
  return std::string{trim(finished.out)};
}

std::string SlurmCluster::start_job(const std::string& nodes) const {
  std::string job = run({"sbatch", "--parsable", "--nodelist", nodes, "--chdir", folder_.path(), "--wrap",
                         "touch started-$SLURM_JOB_ID; until [ -e finish-$SLURM_JOB_ID ]; do sleep 0.2; done"});
  eventually("the job to start", [&] { return fs::exists(folder_ / ("started-" + job)); });
  return job;
}

void SlurmCluster::finish(const std::string& job) const {
  write_file(folder_ / ("finish-" + job), "");
}

std::string SlurmCluster::job_state(const std::string& job) {
  return run({"squeue", "-h", "-t", "all", "-j", job, "-o", "%T"});
}

std::string SlurmCluster::held_nodes() {
  return run({"sinfo", "-h", "-N", "-t", "drain,down", "-o", "%N|%E"});
}

}  // namespace podwave::test
