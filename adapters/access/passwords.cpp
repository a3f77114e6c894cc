#include "adapters/access/passwords.hpp"

#include <fmt/core.h>

#include "adapters/access/failed.hpp"
#include "adapters/access/parsing.hpp"
#include "adapters/host/shell.hpp"

namespace podwave::adapters {
namespace {

constexpr std::chrono::seconds command_timeout{60};
/// A command that has failed is left alone for so long.
constexpr Duration rest_after_failure = std::chrono::seconds{10};

std::vector<std::string> command_for(const Credential& credential, const std::string& owner) {
  std::vector<std::string> words = credential.password_command;
  for (std::string& word : words) word = replaced(word, "{device}", owner);
  return words;
}

Result<Secret, std::string> password_in(const io::CommandResult& result) {
  if (!result) return result.error().message;
  std::string line = result->out.substr(0, result->out.find('\n'));
  if (line.ends_with('\r')) line.pop_back();
  if (result->status != 0) {
    // A script that traces itself repeats its output among its errors.
    return host::describe({.status = result->status, .err = replaced(result->err, line, "(its output)")});
  }
  if (line.empty()) return std::string{"it printed no password"};
  if (line.find('\0') != std::string::npos) return std::string{"what it printed holds a NUL byte"};
  return Secret{std::move(line)};
}

io::Task<io::Login> with_key(const Credential& credential) {
  io::Login login{.user = credential.user, .key_file = credential.key_file};
  co_return login;
}

}  // namespace

std::optional<io::Login> Passwords::with_password_from_file(const Credential& credential) {
  if (!credential.password_command.empty()) return std::nullopt;
  return io::Login{.user = credential.user, .password = from_file(credential)};
}

io::Task<io::Login> Passwords::with_password(const Credential& credential, const std::string& owner) {
  if (auto at_hand = with_password_from_file(credential)) co_return std::move(*at_hand);
  io::Login login{.user = credential.user};
  const Words words = command_for(credential, owner);
  const Fetched fetched = co_await from_command(words);
  if (!fetched) refuse(fmt::format("the password_command for {} failed ({})", owner, fetched.error()));
  login.password = *fetched;
  co_return login;
}

io::Task<io::Login> Passwords::with_key_or_password(const Credential& credential, const std::string& owner) {
  return credential.key_file.empty() ? with_password(credential, owner) : with_key(credential);
}

void Passwords::forget(const Credential& credential, const std::string& owner) {
  const auto found = runs_.find(command_for(credential, owner));
  if (found != runs_.end() && found->second->result) runs_.erase(found);
}

Secret Passwords::from_file(const Credential& credential) {
  if (const auto known = from_files_.find(&credential); known != from_files_.end()) return known->second;
  try {
    return from_files_.emplace(&credential, outside_.password_of(credential)).first->second;
  } catch (const InputError& error) {
    refuse(error.what());
  }
}

io::Task<Passwords::Fetched> Passwords::from_command(Words words) {
  std::shared_ptr<Run> run = runs_[words];
  const bool has_failed = run && run->result && !*run->result;
  if (!run || (has_failed && outside_.runtime.now() >= run->ended_at + rest_after_failure)) {
    run = runs_[words] = std::make_shared<Run>();
    const io::Slots::Held slot = co_await slots_.take();
    const io::CommandResult result = co_await outside_.programs.run(words, command_timeout);
    run->result = password_in(result);
    run->ended_at = outside_.runtime.now();
    run->ended.notify_all();
  }
  while (!run->result) co_await run->ended.wait();
  co_return *run->result;
}

}  // namespace podwave::adapters
