#include "adapters/access/errand.hpp"

#include <algorithm>

namespace podwave::adapters {

using namespace std::chrono_literals;

io::Task<> Errand::sleep_until(Instant when) {
  if (when > now()) co_await peers_.outside().runtime.sleep_until(when);
  stop_if_cancelled();
}

std::optional<Instant> Errand::try_to_begin_request(Peer& peer, std::string_view resource) {
  stop_if_cancelled();
  if (const auto reason = peer.lockout(now())) refuse(*reason);
  const auto later = resource.empty() ? std::nullopt : peer.claim(resource, now());
  if (!later) in_request_ = true;
  return later;
}

io::Task<> Errand::begin_request(Peer& peer, std::string_view resource) {
  while (const auto later = try_to_begin_request(peer, resource)) co_await sleep_until(*later);
}

void Errand::end_request(Peer& peer, std::string_view resource) {
  in_request_ = false;
  peer.release(resource, now());
  stop_if_cancelled();
}

Silence Errand::explain(Peer& peer, const io::Fault& fault) {
  using enum io::Fault::Kind;
  if (fault.kind == untrusted || fault.kind == refused) refuse(fault.message);
  if (fault.kind == denied) return login_rejected(peer, fault.message);
  return {.unreachable = fault.kind == unreachable, .message = fault.message};
}

Silence Errand::login_rejected(Peer& peer, const std::string& message) {
  if (now() >= restarting_until_) peer.login_rejected(message, now());
  if (const auto reason = peer.lockout(now())) refuse(*reason);
  return {.message = message};
}

void Errand::give_up(const std::string& message) const {
  throw Failed(may_have_acted_ ? Failure::Kind::unknown : Failure::Kind::passing, message);
}

void Errand::stop_if_cancelled() const {
  if (cancelled_) throw Cancelled();
}

io::Task<> Retries::after(const Silence& silence) {
  // Even an errand with no patience asks again for a reply that was merely lost.
  const int least_tries = silence.unreachable && errand_.patience() == 0s ? 1 : 4;
  if (++tries_ >= least_tries && last_began_ >= first_began_ + errand_.patience()) errand_.give_up(silence.message);
  const Duration pause = std::clamp<Duration>((errand_.now() - first_began_) / 3, polling_floor, 30s);
  co_await errand_.sleep_for(pause);
  last_began_ = errand_.now();
}

}  // namespace podwave::adapters
