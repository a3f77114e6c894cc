#include "plans/loader/fleet_site.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "plans/loader/addresses.hpp"

namespace podwave::loader {
namespace {

constexpr auto nowhere = std::string_view::npos;

void read_jump(const Value& value, const Credentials& credentials, Via& via) {
  const auto text = value.text();
  if (!text) return;
  const auto at = text->rfind('@');
  const std::string user = at == nowhere ? "" : text->substr(0, at);
  // The value is not quoted, as it may be "user:password@host".
  if (!is_user_name(user)) return value.error("`ssh_jump` takes USER@HOST or USER@HOST:PORT, with no password");
  const auto address = read_one_address(value, std::string_view{*text}.substr(at + 1));
  if (!address) return;
  via.jump = {address->host, address->port.value_or(via.jump.port)};

  if (const Credentials::Entry* own = credentials.find("jump")) {
    via.jump_credential = own->credential;
    if (const std::string& other = own->credential->user; !other.empty() && other != user) {
      value.error(
          fmt::format("the user here is {}, but that of `credentials.jump` is {}; make them agree", user, other));
    }
  } else if (const Credentials::Entry* general = credentials.find("os")) {
    Credential borrowed = *general->credential;
    borrowed.user = user;
    borrowed.sudo = false;
    via.jump_credential = std::make_shared<const Credential>(std::move(borrowed));
  } else if (!credentials.is_doubtful()) {
    value.error("no credential fits this address; add `jump` or `os` under `credentials`");
  }
}

std::string read_proxy(const Value& value) {
  const auto url = read_url(value, words("http", "https", "socks5", "socks5h"));
  if (!url) return "";
  if (url->path.empty() || url->path == "/") return url->whole;
  value.error("a proxy's URL ends with its host or port; remove the rest");
  return "";
}

std::string read_webhook(const Value& value) {
  const auto url = read_url(value, words("https", "http"));
  if (!url) return "";
  if (url->scheme == "http" && !is_loopback(url->host)) {
    value.error("plain http goes only to a literal loopback address, such as 127.0.0.1; use https");
  }
  return url->whole;
}

Recipient read_recipient(const Value& value, NamedFiles named) {
  // Other readers would quote the value, which may be a secret URL.
  if (value.is(Node::Kind::text)) {
    value.error("a recipient is written as {webhook: URL}, {webhook_file: PATH} or {command: [PROGRAM, ...]}");
    return {};
  }
  const Fields fields = value.fields(words("webhook", "webhook_file", "command", "ca_file"));
  fields.require_one_of(words("webhook", "webhook_file", "command"));
  if (fields["command"]) fields["ca_file"].refuse("`ca_file` goes only with a webhook; remove it");
  return {.url = read_webhook(fields["webhook"]),
          .url_file = fields["webhook_file"].file(named).value_or(""),
          .ca_file = fields["ca_file"].file(named).value_or(""),
          .command = fields["command"].command(named)};
}

}  // namespace

std::shared_ptr<const Via> read_via(const Value& value, const Credentials& credentials, std::uint16_t ssh_port) {
  const Fields fields = value.fields(words("ssh_jump", "proxy"));
  if (!fields["ssh_jump"] && !fields["proxy"]) return nullptr;
  Via via{.jump = {.port = ssh_port}, .proxy = read_proxy(fields["proxy"])};
  read_jump(fields["ssh_jump"], credentials, via);
  return std::make_shared<const Via>(std::move(via));
}

std::map<Moment, Hook> read_hooks(const Value& value, NamedFiles named) {
  static constexpr auto moments = enum_names(Moment{});
  const Fields by_moment = value.fields(moments);
  std::map<Moment, Hook> hooks;
  for (const std::string_view moment : moments) {
    if (!by_moment[moment]) continue;
    const Fields fields = by_moment[moment].fields(words("command", "timeout"));
    Hook& hook = hooks[*parse_enum<Moment>(moment)];
    hook.command = fields.required("command").command(named);
    hook.timeout =
        std::chrono::ceil<std::chrono::seconds>(fields["timeout"].positive_duration().value_or(hook.timeout));
  }
  return hooks;
}

std::vector<Recipient> read_recipients(const Value& value, NamedFiles named) {
  std::vector<Recipient> recipients;
  for (const Value& item : value.items()) recipients.push_back(read_recipient(item, named));
  return recipients;
}

}  // namespace podwave::loader
