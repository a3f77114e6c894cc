#include "cli/app/identities.hpp"

#include <map>

#include "adapters/access/failed.hpp"
#include "adapters/access/peers.hpp"
#include "adapters/transports/host_keys.hpp"

namespace podwave::cli {
namespace {

/// Looks at many addresses at once, and at each once.
class Lookout {
 public:
  explicit Lookout(Site& site)
      : site_(site),
        runtime_(io::make_real_runtime(site.fleet().clock)),
        // It takes no certificate for the right one, so each exchange ends with its handshake.
        http_(io::make_pinning_https_client(*runtime_,
                                            [this](const Address& address, const std::string& presented) {
                                              certificates_[address] = presented;
                                              return std::string{};
                                            })),
        ssh_(io::make_ssh_client(*runtime_, site.fleet().trust.known_hosts)),
        programs_(io::make_local_programs(*runtime_)),
        keys_(io::make_host_keys(*runtime_, site.fleet().trust.known_hosts)),
        peers_(site.fleet(), {*runtime_, *http_, *ssh_, *programs_, read_password}) {}
  ~Lookout() { runtime_->shutdown(); }
  Lookout(const Lookout&) = delete;
  Lookout& operator=(const Lookout&) = delete;

  void add(Identity::Kind kind, const Address& address, const Endpoint& endpoint, DeviceId device) {
    const auto [found, is_new] = identities_.try_emplace({address, kind}, Identity{.kind = kind, .address = address});
    found->second.devices.push_back(device);
    if (is_new) runtime_->spawn(look(found->second, endpoint));
  }

  std::vector<Identity> finish() {
    runtime_->run_until(Instant::max(), [this] { return finished_ == identities_.size(); });
    std::vector<Identity> all;
    all.reserve(identities_.size());
    for (auto& [key, identity] : identities_) all.push_back(std::move(identity));
    return all;
  }

 private:
  io::Task<> look(Identity& identity, const Endpoint& endpoint) {
    try {
      if (identity.kind == Identity::Kind::certificate) {
        co_await look_at_certificate(identity, endpoint);
      } else {
        co_await look_at_host_key(identity, endpoint);
      }
    } catch (const adapters::Failed& failed) {
      identity.trouble = failed.what();
    }
    ++finished_;
  }

  io::Task<> look_at_certificate(Identity& identity, const Endpoint& endpoint) {
    const io::HttpRequest request{.address = identity.address, .target = "/", .route = peers_.route_to(endpoint)};
    const io::HttpResult result = co_await http_->send(request);
    identity.presented = certificates_[identity.address];
    if (identity.presented.empty()) {
      identity.trouble = result.error().message;
    } else if (site_.has_history()) {
      identity.trusted = site_.database().pins().find(identity.address).value_or("");
    }
  }

  io::Task<> look_at_host_key(Identity& identity, const Endpoint& endpoint) {
    io::SshHost host{.address = identity.address, .login = {.user = endpoint.credential->user}};
    if (identity.kind == Identity::Kind::host_key && endpoint.via && endpoint.via->jump_credential) {
      io::SshHost jump = co_await peers_.jump_host(*endpoint.via);
      host.jump = std::make_shared<const io::SshHost>(std::move(jump));
    }
    const Result<io::HostKey, io::Fault> key = co_await keys_->look(host);
    if (!key) adapters::refuse(key.error().message);
    identity.presented = key->fingerprint;
    identity.trusted = key->is_known ? key->fingerprint : key->known_fingerprint;
    identity.key = key->text;
  }

  Site& site_;
  std::unique_ptr<io::Runtime> runtime_;
  std::unique_ptr<io::Http> http_;
  std::unique_ptr<io::Ssh> ssh_;
  std::unique_ptr<io::Programs> programs_;
  std::unique_ptr<io::HostKeys> keys_;
  adapters::Peers peers_;
  std::map<Address, std::string> certificates_;
  std::map<std::pair<Address, Identity::Kind>, Identity> identities_;
  std::size_t finished_ = 0;
};

}  // namespace

std::vector<Identity> look_at_jump_hosts(Site& site, std::span<const DeviceId> devices) {
  Lookout lookout{site};
  for (const DeviceId id : devices) {
    const std::optional<Endpoint>& os = site.fleet()[id].os;
    if (os && os->via && os->via->jump_credential) lookout.add(Identity::Kind::jump_host_key, os->via->jump, *os, id);
  }
  return lookout.finish();
}

std::vector<Identity> look_at_devices(Site& site, std::span<const DeviceId> devices) {
  const bool pins = site.fleet().trust.pin_on_first_use;
  Lookout lookout{site};
  for (const DeviceId id : devices) {
    const Device& device = site.fleet()[id];
    if (pins && device.bmc) lookout.add(Identity::Kind::certificate, device.bmc->https(), *device.bmc, id);
    if (!device.os) continue;
    if (pins && device.role == Role::switch_tray)
      lookout.add(Identity::Kind::certificate, device.os->https(), *device.os, id);
    lookout.add(Identity::Kind::host_key, device.os->ssh(), *device.os, id);
  }
  return lookout.finish();
}

}  // namespace podwave::cli
