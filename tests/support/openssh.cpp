#include "tests/support/openssh.hpp"

#include <algorithm>
#include <csignal>
#include <fstream>

#include <fmt/core.h>
#include <pwd.h>
#include <shadow.h>
#include <unistd.h>

#include "plans/base/text.hpp"
#include "tests/support/skipping.hpp"

namespace podwave::test {
namespace {

constexpr const char* sshd_program = "/usr/sbin/sshd";

bool is_barred(const passwd& user) {
  const std::string_view shell = user.pw_shell;
  const spwd* shadow = getspnam(user.pw_name);
  return shell.ends_with("/nologin") || shell.ends_with("/false") || (shadow != nullptr && shadow->sp_pwdp[0] == '!');
}

void kill_descendants(pid_t parent) {
  std::ifstream children{fmt::format("/proc/{0}/task/{0}/children", parent)};
  for (pid_t child = 0; children >> child;) {
    kill_descendants(child);
    kill(child, SIGKILL);
  }
}

bool give_up(const std::string& reason) {
  skip("OpenSSH's server cannot run: " + reason);
  return false;
}

}  // namespace

bool OpenSshServer::start(const std::filesystem::path& folder, std::uint16_t port, const std::string& more_settings) {
  if (!std::filesystem::exists(sshd_program)) return give_up("it is not installed");
  const passwd* account = getpwuid(geteuid());
  if (account == nullptr) return give_up("the current user has no name");
  if (is_barred(*account)) return give_up("the current user's account is locked or has no shell");
  address = {"127.0.0.1", port};
  user = account->pw_name;
  key_file = folder / "id_ed25519";
  write_file(folder / "config",
             fmt::format("ListenAddress {0}\nHostKey {1}/host_ed25519\nAuthorizedKeysFile {1}/id_ed25519.pub\n"
                         "PidFile {1}/pid\nUsePAM no\nStrictModes no\nPasswordAuthentication no\nPermitUserRC no\n"
                         "KbdInteractiveAuthentication no\nSubsystem sftp internal-sftp\n{2}\n",
                         to_string(address), folder.string(), more_settings));
  // As root, sshd insists on this folder, which its service would make.
  std::error_code ignored;
  if (geteuid() == 0) std::filesystem::create_directory("/run/sshd", ignored);

  process_ = std::make_unique<Process>(std::vector<std::string>{sshd_program, "-D", "-e", "-f", folder / "config"});
  eventually("sshd to start", [&] { return !process_->is_running() || std::filesystem::exists(folder / "pid"); });
  return process_->is_running() || give_up(process_->err());
}

std::unique_ptr<Process> OpenSshServer::start_socks_proxy(std::uint16_t port) const {
  const std::filesystem::path known_hosts = key_file.parent_path() / "known_hosts";
  auto proxy = std::make_unique<Process>(std::vector<std::string>{
      "ssh", "-Nv", "-F/dev/null", "-oBatchMode=yes", "-oIdentitiesOnly=yes", "-oIdentityAgent=none",
      "-oUpdateHostKeys=no", "-oExitOnForwardFailure=yes", "-oUserKnownHostsFile=" + known_hosts.string(), "-i",
      key_file, fmt::format("-D127.0.0.1:{}", port), fmt::format("-p{}", address.port), "-l", user, address.host});
  proxy->await("Entering interactive session");
  return proxy;
}

void OpenSshServer::end_sessions() const {
  kill_descendants(process_->id());
}

std::size_t OpenSshServer::logged(std::string_view text) const {
  const std::string log = process_->err();
  const auto has_text = [&](std::string_view line) { return line.find(text) != std::string_view::npos; };
  return static_cast<std::size_t>(std::ranges::count_if(split(log, '\n'), has_text));
}

}  // namespace podwave::test
