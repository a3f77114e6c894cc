#include "adapters/access/peers.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/access/failed.hpp"
#include "adapters/access/passwords.hpp"
#include "adapters/access/sessions.hpp"
#include "adapters/io/http.hpp"
#include "plans/base/files.hpp"

namespace podwave {

Secret read_password(const Credential& credential) {
  if (credential.password_file.empty()) {
    throw InputError(fmt::format("the login of {} needs a password_file: HTTPS takes no key", credential.user));
  }
  std::string text = read_file(credential.password_file, std::size_t{64} << 10);
  if (text.ends_with('\n')) text.pop_back();
  if (text.ends_with('\r')) text.pop_back();
  if (text.empty()) throw InputError(fmt::format("{} holds no password", credential.password_file.string()));
  return Secret{std::move(text)};
}

namespace adapters {
namespace {

/// More than one, because some BMCs now and then reject a good password.
constexpr int rejections_allowed = 3;
constexpr Duration lockout_time = std::chrono::minutes{10};

}  // namespace

std::optional<Instant> Peer::claim(std::string_view resource, Instant now) {
  std::erase_if(recent_, [&](const Use& use) { return use.free_at && *use.free_at <= now; });
  const std::size_t hash = std::hash<std::string_view>{}(resource);
  const auto found = std::ranges::find(recent_, hash, &Use::resource);
  if (found != recent_.end()) return found->free_at.value_or(now + polling_floor);
  recent_.push_back({.resource = hash});
  return std::nullopt;
}

void Peer::release(std::string_view resource, Instant now) {
  if (resource.empty()) return;
  const auto found = std::ranges::find(recent_, std::hash<std::string_view>{}(resource), &Use::resource);
  if (found != recent_.end()) found->free_at = now + polling_floor;
}

std::shared_ptr<void>& Peer::place_of(const void* key) {
  for (auto& [known, place] : memories_) {
    if (known == key) return place;
  }
  return memories_.emplace_back(key, nullptr).second;
}

void Peer::login_rejected(std::string message, Instant now) {
  ++rejections_;
  last_rejected_ = now;
  rejection_ = std::move(message);
}

std::optional<std::string> Peer::lockout(Instant now) const {
  if (rejections_ < rejections_allowed || now >= last_rejected_ + lockout_time) return std::nullopt;
  return rejection_;
}

Peers::Peers(const Fleet& fleet, Outside outside)
    : fleet_(fleet),
      outside_(std::move(outside)),
      passwords_(std::make_unique<Passwords>(outside_)),
      sessions_(std::make_unique<Sessions>(*this)) {}

Peers::~Peers() = default;

io::Task<io::Login> Peers::web_login(const Endpoint& endpoint) {
  return passwords_->with_password(*endpoint.credential, endpoint.owner);
}

std::optional<io::Login> Peers::web_login_at_hand(const Endpoint& endpoint) {
  return passwords_->with_password_from_file(*endpoint.credential);
}

io::Task<io::SshHost> Peers::ssh_host(const Endpoint& endpoint) {
  io::SshHost host{.address = endpoint.ssh()};
  host.login = co_await passwords_->with_key_or_password(*endpoint.credential, endpoint.owner);
  if (endpoint.via && endpoint.via->jump_credential) {
    io::SshHost jump = co_await jump_host(*endpoint.via);
    host.jump = std::make_shared<const io::SshHost>(std::move(jump));
  }
  co_return host;
}

io::Task<io::SshHost> Peers::jump_host(const Via& via) {
  io::SshHost host{.address = via.jump};
  host.login = co_await passwords_->with_key_or_password(*via.jump_credential, via.jump.host);
  co_return host;
}

std::shared_ptr<const io::Route> Peers::route_to(const Endpoint& endpoint) {
  if (!endpoint.via || endpoint.via->proxy.empty()) return nullptr;
  auto& route = routes_[endpoint.via->proxy];
  if (!route) route = std::make_shared<const io::Route>(io::Route{.proxy = endpoint.via->proxy});
  return route;
}

void Peers::doubt_password(const Endpoint& endpoint) {
  passwords_->forget(*endpoint.credential, endpoint.owner);
}

io::Fault Peers::with_trust_advice(const Endpoint& endpoint, io::Fault fault) const {
  if (fault.kind == io::Fault::Kind::untrusted && fleet_.find_device(endpoint.owner)) {
    fault.message += fmt::format("; to accept it, run `podwave trust --device {}`", endpoint.owner);
  }
  return fault;
}

void Peers::await_logouts() {
  sessions_->await_logouts();
}

void Peers::end_sessions() {
  sessions_->end_all();
}

std::optional<double> pace_of(std::optional<Bandwidth> rate) {
  return rate ? std::optional{rate->bits_per_second / 8} : std::nullopt;
}

const Endpoint& bmc_of(const Device& device) {
  if (!device.bmc) refuse("the fleet file gives it no `bmc` address; add one there");
  return *device.bmc;
}

const Endpoint& os_of(const Device& device) {
  if (!device.os) refuse("the fleet file gives it no `os` address; add one there");
  return *device.os;
}

}  // namespace adapters
}  // namespace podwave
