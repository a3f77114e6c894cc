#include "adapters/transports/host_keys.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "adapters/io/slots.hpp"
#include "adapters/transports/faults.hpp"
#include "adapters/transports/ssh_dialer.hpp"
#include "plans/base/text.hpp"

namespace podwave::io {
namespace {

namespace fs = std::filesystem;
using KnownEntry = Owned<ssh_knownhosts_entry, ssh_knownhosts_entry_free>;
/// For each host, by its name in the file.
using KeyTexts = std::map<std::string, std::string>;

std::string name_in_file(const Address& address) {
  return lower_case(address.port == 22 ? address.host : fmt::format("[{}]:{}", address.host, address.port));
}

KnownEntry entry_for(const std::string& name, std::string_view line) {
  ssh_knownhosts_entry* entry = nullptr;
  ssh_known_hosts_parse_line(name.c_str(), std::string{line}.c_str(), &entry);
  return KnownEntry{entry};
}

/// Of the last line that fits, which is the latest.
std::string fingerprint_in(const fs::path& known_hosts, const Address& address) {
  std::string fingerprint;
  if (!fs::exists(known_hosts)) return fingerprint;
  const std::string content = read_file(known_hosts);
  const std::string name = name_in_file(address);
  for (const std::string_view line : split(content, '\n')) {
    if (const KnownEntry entry = entry_for(name, line)) fingerprint = fingerprint_of(entry->publickey);
  }
  return fingerprint;
}

class SshHostKeys final : public HostKeys {
 public:
  SshHostKeys(Runtime& runtime, const fs::path& known_hosts, const Limits& limits)
      : runtime_(runtime),
        known_hosts_(known_hosts),
        connecting_(limits.connecting),
        slots_(std::min<std::size_t>(limits.open_files / 10, 64)),
        dialer_(runtime, known_hosts, limits) {}

  Task<Result<HostKey, Fault>> look(SshHost host) override {
    const Slots::Held slot = co_await slots_.take();
    const Deadline deadline = RealClock::now() + connecting_;
    const SessionResult session =
        co_await greet(runtime_, dialer_.connect(host, deadline), host, known_hosts_, deadline);
    if (!session) co_return session.error();
    co_return key_of(**session);
  }

 private:
  [[nodiscard]] Result<HostKey, Fault> key_of(const SshSession& session) const {
    const Key key = session.host_key();
    char* exported = nullptr;
    if (!key || ssh_pki_export_pubkey_base64(key.get(), &exported) != SSH_OK) {
      return cannot_connect(session.address(), "its host key cannot be read");
    }
    const Owned<char, ssh_string_free_char> base64{exported};
    const bool is_known = session.standing() == SSH_KNOWN_HOSTS_OK;
    return HostKey{.address = session.address(),
                   .text = fmt::format("{} {}", ssh_key_type_to_char(ssh_key_type(key.get())), base64.get()),
                   .fingerprint = fingerprint_of(key.get()),
                   .is_known = is_known,
                   .known_fingerprint = is_known ? "" : fingerprint_in(known_hosts_, session.address())};
  }

  Runtime& runtime_;
  fs::path known_hosts_;
  std::chrono::seconds connecting_;
  Slots slots_;
  SshDialer dialer_;
};

/// Nothing if the line is only of these hosts.
std::optional<std::string> without_hosts(std::string_view line, const KeyTexts& hosts) {
  const std::string_view text = trim(line);
  if (text.empty() || text.starts_with('#') || text.starts_with('@')) return std::string{line};
  if (text.starts_with('|')) {
    const bool is_theirs =
        std::ranges::any_of(hosts, [&](const auto& host) { return entry_for(host.first, text) != nullptr; });
    return is_theirs ? std::nullopt : std::optional{std::string{line}};
  }
  const std::string_view names = text.substr(0, text.find_first_of(" \t"));
  std::vector<std::string> others;
  for (const std::string_view name : split(names, ',')) {
    const bool has_usual_port = name.starts_with('[') && name.ends_with("]:22");
    if (!hosts.contains(lower_case(has_usual_port ? name.substr(1, name.size() - 5) : name))) others.emplace_back(name);
  }
  if (others.empty()) return std::nullopt;
  return std::string{line}.replace(line.find(names), names.size(), join(others, ","));
}

}  // namespace

std::unique_ptr<HostKeys> make_host_keys(Runtime& runtime, const fs::path& known_hosts, const Limits& limits) {
  ignore_broken_pipes();
  return std::make_unique<SshHostKeys>(runtime, known_hosts, limits);
}

void store_host_keys(const fs::path& known_hosts, std::span<const HostKey> keys) {
  KeyTexts hosts;
  for (const HostKey& key : keys) hosts[name_in_file(key.address)] = key.text;
  // The file is replaced whole, which must not cut a link to it.
  const fs::path file = fs::weakly_canonical(fs::absolute(known_hosts));
  const fs::file_status before = fs::status(file);
  const std::string old_content = fs::exists(before) ? read_file(file) : "";
  std::vector<std::string_view> lines = split(old_content, '\n');
  if (!lines.empty() && lines.back().empty()) lines.pop_back();

  std::string content;
  for (const std::string_view line : lines) {
    if (const auto kept = without_hosts(line, hosts)) content += *kept + '\n';
  }
  for (const auto& [name, text] : hosts) content += fmt::format("{} {}\n", name, text);
  write_file(file, content);
  if (fs::exists(before)) fs::permissions(file, before.permissions());
}

}  // namespace podwave::io
