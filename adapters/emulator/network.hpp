#pragma once

#include <array>
#include <unordered_map>

#include "adapters/emulator/devices/web/sessions.hpp"
#include "adapters/emulator/endpoints.hpp"
#include "adapters/emulator/shell/machine.hpp"
#include "adapters/emulator/world.hpp"

namespace podwave::emulator {

/// What lies between an address and its device: logins, the time a request takes, lost replies and the polling floor.
class Network final : public Endpoints {
 public:
  Network(io::Runtime& runtime, World& world) : runtime_(runtime), world_(world) {}

  /// `name` and `account` must outlive the network. An empty address is left out; one that is taken is an InputError.
  void attach(const std::string& address, const std::string& name, const Account& account, WebServer& server);
  void attach(const std::string& address, const std::string& name, const Account& account, shell::Machine& machine);
  [[nodiscard]] std::uint64_t requests() const { return requests_; }

  bool is_listening(const std::string& host, Service service) override;
  double begin_upload(const std::string& host, Service service) override;
  void end_upload(const std::string& host, Service service) override;
  io::Task<std::optional<io::HttpResponse>> serve(std::string host, WebRequest web) override;
  bool accepts_login(const std::string& host, const std::string& user, const std::optional<Secret>& password) override;
  io::Task<std::optional<io::CommandOutput>> execute(std::string host, std::string user, std::string command) override;
  bool may_write(const std::string& host, const std::string& user, const std::string& path) override;
  void store(const std::string& host, const std::string& path, Upload file) override;

 private:
  struct Look {
    std::size_t subject;
    Instant when;
  };

  /// One service at one address.
  struct Port {
    const std::string& name;
    const Account& account;
    Luck luck;
    WebServer* server = nullptr;
    shell::Machine* machine = nullptr;
    /// Those of the last two seconds.
    std::vector<Look> looks;
    std::array<Instant, benchmark::web_requests_at_once> busy_until{};
    Instant upload_began;
    int uploads = 0;
    bool is_short_of_memory = false;
    redfish::Sessions sessions;
  };

  Port* attach(const std::string& address, Service service, const std::string& name, const Account& account);
  Port* find(const std::string& host, Service service);
  /// Null unless it is listening now.
  Port* reach(const std::string& host, Service service);
  void judge_polling(Port& port, std::string_view subject);
  std::optional<Reply> answer(Port& port, Request& request);

  io::Runtime& runtime_;
  World& world_;
  /// By service.
  std::array<std::unordered_map<std::string, Port>, 2> ports_;
  std::uint64_t requests_ = 0;
};

}  // namespace podwave::emulator
