#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "adapters/adapters.hpp"
#include "adapters/io/shell.hpp"
#include "adapters/io/slots.hpp"

namespace podwave::adapters {

/// Passwords from files and from commands, each fetched once and kept in memory.
class Passwords {
 public:
  explicit Passwords(const Outside& outside) : outside_(outside) {}

  /// These refuse if the password cannot be had. `owner` takes the place of "{device}" in a command.
  io::Task<io::Login> with_password(const Credential& credential, const std::string& owner);
  io::Task<io::Login> with_key_or_password(const Credential& credential, const std::string& owner);
  /// Empty if the password comes from a command.
  std::optional<io::Login> with_password_from_file(const Credential& credential);
  /// Has the command run again when the password is next needed.
  void forget(const Credential& credential, const std::string& owner);

 private:
  using Words = std::vector<std::string>;
  using Fetched = Result<Secret, std::string>;

  /// One run of a command, which all who need its password wait for.
  struct Run {
    std::optional<Fetched> result;
    Instant ended_at;
    io::Signal ended;
  };

  Secret from_file(const Credential& credential);
  io::Task<Fetched> from_command(Words words);

  const Outside& outside_;
  std::map<const Credential*, Secret> from_files_;
  std::map<Words, std::shared_ptr<Run>> runs_;
  /// A scan asks for thousands at once, and a vault may take that for an attack.
  io::Slots slots_{8};
};

}  // namespace podwave::adapters
