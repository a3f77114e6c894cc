#include "adapters/emulator/servers/servers.hpp"

#include "adapters/emulator/servers/https_server.hpp"
#include "adapters/emulator/servers/ssh_server.hpp"

namespace podwave::emulator {
namespace {

class LabServers final : public Servers {
 public:
  LabServers(io::Runtime& runtime, Endpoints& endpoints, const std::filesystem::path& key_folder, Ports ports)
      : https_(runtime, endpoints, key_folder),
        ssh_(runtime, endpoints, key_folder),
        https_port_(ports.https),
        ssh_port_(ports.ssh) {
    // Tasks are spawned only here, when nothing can throw any more.
    serve(runtime, https_port_, https_);
    serve(runtime, ssh_port_, ssh_);
  }

  [[nodiscard]] Handshakes handshakes() const override { return https_.handshakes(); }

 private:
  template <class Server>
  static void serve(io::Runtime& runtime, const Listener& port, Server& server) {
    const auto take = [&runtime, &server](Caller caller) { runtime.spawn(server.serve(std::move(caller))); };
    runtime.spawn(port.accept_forever(runtime, take));
  }

  HttpsServer https_;
  SshServer ssh_;
  Listener https_port_;
  Listener ssh_port_;
};

}  // namespace

void write_lab_keys(const std::filesystem::path& folder, Ports ports) {
  Authority::write_into(folder);
  write_ssh_keys(folder, ports.ssh);
}

std::unique_ptr<Servers> start_servers(io::Runtime& runtime, Endpoints& endpoints,
                                       const std::filesystem::path& key_folder, Ports ports) {
  io::ignore_broken_pipes();
  io::claim_open_files();
  return std::make_unique<LabServers>(runtime, endpoints, key_folder, ports);
}

}  // namespace podwave::emulator
