#include <algorithm>
#include <list>
#include <map>

#include <fmt/core.h>

#include "adapters/io/slots.hpp"
#include "adapters/transports/faults.hpp"
#include "adapters/transports/sftp.hpp"
#include "adapters/transports/ssh_dialer.hpp"

namespace podwave::io {
namespace {

/// Below the ten logins at once that OpenSSH takes by default.
constexpr std::size_t sessions_per_host = 8;
/// A session to a host that has lost its power stays silent.
constexpr std::chrono::seconds patience_with_idle_session{10};

/// Sessions that are kept for their next use, the oldest first.
class IdleSessions {
 public:
  IdleSessions(Runtime& runtime, std::size_t capacity, std::chrono::seconds lifetime)
      : capacity_(capacity), lifetime_(lifetime), watch_(runtime) {
    runtime.spawn(close_expired());
  }

  void keep(SshHost host, std::unique_ptr<SshSession> session) {
    if (entries_.empty()) watch_.wake();
    entries_.push_back({std::move(host), std::move(session), RealClock::now() + lifetime_});
    if (entries_.size() > capacity_) entries_.pop_front();
  }

  std::unique_ptr<SshSession> take(const SshHost& host) {
    const auto newest = std::find_if(entries_.rbegin(), entries_.rend(),
                                     [&](const Entry& entry) { return is_same_login(entry.host, host); });
    if (newest == entries_.rend()) return nullptr;
    auto session = std::move(newest->session);
    entries_.erase(std::next(newest).base());
    return session;
  }

  void close_all_to(const Address& address) {
    entries_.remove_if([&](const Entry& entry) { return entry.host.address == address; });
  }

 private:
  struct Entry {
    SshHost host;
    std::unique_ptr<SshSession> session;
    Deadline expiry;
  };

  Task<> close_expired() {
    for (;;) {
      while (!entries_.empty() && entries_.front().expiry <= RealClock::now()) entries_.pop_front();
      const Deadline next = entries_.empty() ? Deadline::max() : entries_.front().expiry;
      co_await watch_.wait(next);
    }
  }

  std::size_t capacity_;
  std::chrono::seconds lifetime_;
  DescriptorWatch watch_;
  std::list<Entry> entries_;
};

/// All that one command or copy holds.
struct Lease {
  Slots::Held host_slot;
  Slots::Held slot;
  Deadline deadline;
  std::unique_ptr<SshSession> session;
  std::unique_ptr<SshChannel> channel;
};

class SshClient final : public Ssh {
 public:
  // A session takes two descriptors, and a third behind a jump host.
  SshClient(Runtime& runtime, std::filesystem::path known_hosts, const Limits& limits)
      : runtime_(runtime),
        known_hosts_(std::move(known_hosts)),
        limits_(limits),
        dialer_(runtime, known_hosts_, limits),
        slots_(limits.open_files / 10),
        idle_(runtime, limits.open_files / 20, limits.idling) {}

  Task<CommandResult> run(SshHost host, std::string command, std::chrono::seconds timeout) override {
    if (command.find('\0') != std::string::npos) {
      co_return Fault{Fault::Kind::refused, fmt::format("a command for {} holds a NUL byte", to_string(host.address))};
    }
    Lease lease;
    co_await wait_for_turn(lease, host.address, timeout);
    const std::optional<Fault> fault = co_await open_channel(lease, host);
    if (fault) co_return *fault;
    CommandResult result = co_await lease.channel->run(std::move(command), lease.deadline);
    if (result) keep_session(lease, host);
    co_return result;
  }

  Task<std::optional<Fault>> put(SshHost host, std::filesystem::path file, std::string remote_path,
                                 std::chrono::seconds timeout) override {
    Lease lease;
    co_await wait_for_turn(lease, host.address, timeout);
    SourceFile source{file};
    if (source.fault()) co_return source.fault();
    std::optional<Fault> fault = co_await open_channel(lease, host);
    if (fault) co_return fault;
    CopyTimes times{.deadline = lease.deadline, .stall_limit = limits_.stalling};
    if (host.pace) times.deadline += times.pace.emplace(*host.pace, runtime_.speed()).time_for(source.size());
    fault = co_await put_by_sftp(*lease.channel, source, std::move(remote_path), times);
    if (!fault) keep_session(lease, host);
    co_return fault;
  }

 private:
  Task<> wait_for_turn(Lease& lease, const Address& address, std::chrono::seconds timeout) {
    Slots& of_host = host_slots_.try_emplace(address, sessions_per_host).first->second;
    lease.host_slot = co_await of_host.take();
    lease.slot = co_await slots_.take();
    lease.deadline = RealClock::now() + timeout;
  }

  /// Nothing has been asked of the host when this fails.
  Task<std::optional<Fault>> open_channel(Lease& lease, const SshHost& host) {
    lease.session = idle_.take(host);
    if (lease.session) {
      const Deadline now = RealClock::now();
      const Deadline patience = std::min(now + patience_with_idle_session, now + (lease.deadline - now) / 2);
      const int reused = co_await open_channel_on_session(lease, patience);
      if (reused == SSH_OK) co_return std::nullopt;
      lease.channel.reset();
      lease.session.reset();
      idle_.close_all_to(host.address);
    }

    const Deadline limit = std::min(lease.deadline, RealClock::now() + limits_.connecting);
    SessionResult fresh = co_await log_in(runtime_, dialer_.connect(host, limit), host, known_hosts_, limit);
    if (!fresh) co_return fresh.error();
    lease.session = std::move(*fresh);
    const int opened = co_await open_channel_on_session(lease, lease.deadline);
    if (opened != SSH_OK) co_return cannot_connect(host.address, lease.session->cause_of(opened));
    co_return std::nullopt;
  }

  Task<int> open_channel_on_session(Lease& lease, Deadline deadline) const {
    lease.channel = std::make_unique<SshChannel>(*lease.session, limits_.reply_bytes);
    return lease.channel->open(deadline);
  }

  void keep_session(Lease& lease, const SshHost& host) {
    lease.channel.reset();
    if (lease.session->is_open()) idle_.keep(host, std::move(lease.session));
  }

  Runtime& runtime_;
  std::filesystem::path known_hosts_;
  Limits limits_;
  SshDialer dialer_;
  Slots slots_;
  std::map<Address, Slots> host_slots_;
  IdleSessions idle_;
};

}  // namespace

std::unique_ptr<Ssh> make_ssh_client(Runtime& runtime, const std::filesystem::path& known_hosts, const Limits& limits) {
  ignore_broken_pipes();
  return std::make_unique<SshClient>(runtime, known_hosts, limits);
}

}  // namespace podwave::io
