#include "adapters/host/shell.hpp"

#include <fmt/core.h>

#include "plans/base/text.hpp"

namespace podwave::adapters::host {
namespace {

constexpr std::chrono::minutes command_timeout{2};
/// NVIDIA's allowance for a switch's operating system.
constexpr std::chrono::minutes copy_timeout{60};

std::string with_last_words(std::string_view heading, std::string_view said) {
  constexpr std::size_t kept = 400;
  said = trim(said);
  if (said.size() > kept) said.remove_prefix(said.size() - kept);
  return fmt::format("{}{}{}", heading, said.empty() ? "" : ": ", printable(said));
}

}  // namespace

Silence Shell::explain(const io::Fault& fault) {
  if (fault.kind == io::Fault::Kind::denied) errand_.peers().doubt_password(endpoint_);
  return errand_.explain(peer_, errand_.peers().with_trust_advice(endpoint_, fault));
}

io::Task<Output> Shell::try_run(std::string command) {
  io::SshHost target = co_await errand_.peers().ssh_host(endpoint_);
  co_await errand_.begin_request(peer_, command);
  io::CommandResult result = co_await errand_.peers().outside().ssh.run(std::move(target), command, command_timeout);
  errand_.end_request(peer_, command);
  if (!result) co_return explain(result.error());
  peer_.login_accepted();
  co_return std::move(*result);
}

io::Task<io::CommandOutput> Shell::run(std::string command) {
  Retries retries{errand_};
  for (;;) {
    Output output = co_await try_run(command);
    if (output) co_return std::move(*output);
    co_await retries.after(output.error());
  }
}

io::Task<> Shell::put(std::filesystem::path file, std::string remote_path, std::optional<Bandwidth> rate) {
  Retries retries{errand_};
  for (;;) {
    io::SshHost target = co_await errand_.peers().ssh_host(endpoint_);
    target.pace = pace_of(rate);
    co_await errand_.begin_request(peer_, "");
    const auto fault = co_await errand_.peers().outside().ssh.put(std::move(target), file, remote_path, copy_timeout);
    errand_.end_request(peer_, "");
    if (!fault) break;
    const Silence silence = explain(*fault);
    co_await retries.after(silence);
  }
  peer_.login_accepted();
}

io::Task<std::optional<std::string>> Shell::glance_at_boot_id() {
  const Output output = co_await try_run(boot_id_command);
  if (!output || output->status != 0) co_return std::nullopt;
  co_return std::string{trim(output->out)};
}

std::string Shell::as_root(const std::string& command) const {
  return endpoint_.credential->sudo ? "sudo -n " + command : command;
}

io::Task<> Shell::check_root() {
  const Credential& credential = *endpoint_.credential;
  const io::CommandOutput output = co_await run(as_root("true"));
  if (output.status != 0) {
    refuse(fmt::format("user {} cannot run `{}` ({})", credential.user, as_root("true"), describe(output)));
  }
  if (!credential.sudo && credential.user != "root") {
    refuse(fmt::format("user {} is not root; give its credentials `sudo: true`", credential.user));
  }
}

std::string describe(const io::CommandOutput& output) {
  return with_last_words(fmt::format("exit {}", output.status), trim(output.err).empty() ? output.out : output.err);
}

std::string describe_unfinished(const io::Fault& fault) {
  return with_last_words(fault.message, fault.last_words);
}

}  // namespace podwave::adapters::host
