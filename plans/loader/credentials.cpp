#include "plans/loader/credentials.hpp"

#include <fmt/core.h>

namespace podwave::loader {
namespace {

/// The last is the site's alone, and the one before it is not a device's.
constexpr auto credential_keys = words("bmc", "os", "compute.bmc", "compute.os", "switch.bmc", "switch.os", "power.bmc",
                                       "power.os", "jump", "scheduler");

Credential read_credential(const Value& value, bool for_bmc, NamedFiles named) {
  // Other readers would quote the value, which may be "user:password".
  if (value.is(Node::Kind::text)) {
    value.error(
        "a credential takes a `user` and a `password_file`, `password_command` or `key_file`; a secret is never "
        "written here");
    return {};
  }
  const Fields fields = value.fields(words("user", "password_file", "password_command", "key_file", "sudo"));
  fields.require_one_of(words("password_file", "password_command", "key_file"));
  if (for_bmc) {
    if (!fields["password_file"] && !fields["password_command"]) {
      fields["key_file"].refuse("a BMC takes a password; use `password_file` or `password_command`");
    }
    fields["sudo"].refuse("a BMC has no `sudo`; remove it");
  }
  const auto user = fields.required("user").text();
  if (user && !is_user_name(*user)) {
    fields["user"].error("a user's name holds only letters, digits, `.`, `_`, `@`, `\\` and `-`");
  }
  return {.user = user.value_or(""),
          .password_file = fields["password_file"].file(named).value_or(""),
          .key_file = fields["key_file"].file(named).value_or(""),
          .sudo = fields["sudo"].flag().value_or(false),
          .password_command = fields["password_command"].command(named)};
}

}  // namespace

bool is_user_name(std::string_view text) {
  return is_word(text.substr(text.starts_with('_') ? 1 : 0), "._@\\-");
}

Credentials::Credentials(const Value& block, const Credentials* outer, NamedFiles named)
    : outer_(outer), is_doubtful_(outer != nullptr && outer->is_doubtful_) {
  if (!block) return;
  const std::size_t errors_before = block.source().errors();
  std::size_t allowed = credential_keys.size();
  for (const Credentials* around = outer; around != nullptr; around = around->outer_) --allowed;
  const Fields fields = block.fields(Words{credential_keys}.first(allowed));
  is_doubtful_ = is_doubtful_ || block.source().errors() > errors_before;
  for (const std::string_view key : credential_keys) {
    const Value value = fields[key];
    if (!value) continue;
    auto credential = std::make_shared<const Credential>(read_credential(value, key.ends_with("bmc"), named));
    entries_.emplace(key, Entry{std::move(credential), value});
  }
}

const Credentials::Entry* Credentials::find(Role role, std::string_view endpoint) const {
  return first_of(fmt::format("{}.{}", name_of(role), endpoint), endpoint);
}

Value Credentials::own(std::string_view key) const {
  const auto found = entries_.find(key);
  return found == entries_.end() ? Value{} : found->second.written;
}

const Credentials::Entry* Credentials::find_for_scheduler() const {
  return first_of("scheduler", "os");
}

const Credentials::Entry* Credentials::first_of(std::string_view specific, std::string_view general) const {
  for (const std::string_view key : {specific, general}) {
    if (const auto found = entries_.find(key); found != entries_.end()) return &found->second;
  }
  return outer_ != nullptr ? outer_->first_of(specific, general) : nullptr;
}

}  // namespace podwave::loader
