#include "adapters/access/peers.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/access/failed.hpp"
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

Result<Secret, std::string> fetch_password(const Outside& outside, const Credential& credential) {
  try {
    return outside.password_of(credential);
  } catch (const InputError& error) {
    return std::string{error.what()};
  }
}

}  // namespace

std::optional<Instant> Peer::claim(std::string_view resource, Instant now) {
  std::erase_if(recent_, [&](const Use& use) { return use.free_at && *use.free_at <= now; });
  const auto found = std::ranges::find(recent_, resource, &Use::resource);
  if (found != recent_.end()) return found->free_at.value_or(now + polling_floor);
  recent_.push_back({.resource = std::string{resource}});
  return std::nullopt;
}

void Peer::release(std::string_view resource, Instant now) {
  const auto found = std::ranges::find(recent_, resource, &Use::resource);
  if (found != recent_.end()) found->free_at = now + polling_floor;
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

io::Login Peers::web_login(const Credential& credential) {
  auto found = passwords_.find(&credential);
  if (found == passwords_.end()) found = passwords_.emplace(&credential, fetch_password(outside_, credential)).first;
  if (!found->second) refuse(found->second.error());
  return {.user = credential.user, .password = *found->second};
}

io::Login Peers::shell_login(const Credential& credential) {
  if (credential.key_file.empty()) return web_login(credential);
  return {.user = credential.user, .key_file = credential.key_file};
}

const Endpoint& bmc_of(const Device& device) {
  if (!device.bmc) refuse("the fleet file gives it no `bmc` address");
  return *device.bmc;
}

const Endpoint& os_of(const Device& device) {
  if (!device.os) refuse("the fleet file gives it no `os` address");
  return *device.os;
}

}  // namespace adapters
}  // namespace podwave
