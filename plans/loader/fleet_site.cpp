#include "plans/loader/fleet_site.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "plans/loader/addresses.hpp"

namespace podwave::loader {
namespace {

void read_jump(const Value& value, const Credentials& credentials, Via& via) {
  const auto text = value.text();
  if (!text) return;
  const auto at = text->rfind('@');
  const std::string user = at == std::string_view::npos ? "" : text->substr(0, at);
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

void check_url_beginning(const Value& entry) {
  constexpr std::string_view scheme = "https://";
  const std::string_view url = entry.key();
  const auto is_odd = [](unsigned char letter) { return letter <= ' ' || letter >= 0x7f; };
  // The key is not quoted, as it may hold a password.
  if (!url.starts_with(scheme) || url.find_first_not_of('/', scheme.size()) != scheme.size() ||
      url.find_first_of("@?#*\\") != std::string_view::npos || std::ranges::any_of(url, is_odd)) {
    entry.key_error("name the URLs that the token is for as https://HOST/ or https://HOST/FOLDER/");
  }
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

std::string read_prometheus_url(const Fields& fields) {
  const Value value = fields.required("url");
  const auto url = read_url(value, words("https", "http"));
  if (!url) return "";
  if (url->has_login()) {
    value.error("the login is not written in the URL; use `user` and `password_file`, or `token_file`");
  } else if (url->path.find_first_of("?#") != std::string_view::npos ||
             url->path.find("/api/v1") != std::string_view::npos) {
    value.error("the URL ends before `/api/v1`, and has no `?` or `#`; remove the rest");
  }
  if (url->scheme == "https") return url->whole;
  fields["ca_file"].refuse("`ca_file` goes only with an https URL; remove it");
  if ((fields["token_file"] || fields["password_file"]) && !is_loopback(url->host)) {
    value.error("a token or a password goes over plain http only to a literal loopback address; use https");
  }
  return url->whole;
}

/// It is written into queries as it is.
std::optional<std::string> read_label_name(const Value& value) {
  auto name = value.text();
  if (!name || (is_word("a" + *name, "_") && (name->front() < '0' || name->front() > '9'))) return name;
  value.error(fmt::format("`{}` is not the name of a label; use letters, digits and `_`, and no digit first", *name));
  return std::nullopt;
}

}  // namespace

std::shared_ptr<const Via> read_via(const Value& value, const Credentials& credentials, std::uint16_t ssh_port) {
  const Fields fields = value.fields(words("ssh_jump", "proxy"));
  if (!fields["ssh_jump"] && !fields["proxy"]) return nullptr;
  Via via{.jump = {.port = ssh_port}, .proxy = read_proxy(fields["proxy"])};
  read_jump(fields["ssh_jump"], credentials, via);
  return std::make_shared<const Via>(std::move(via));
}

Trust read_site_trust(const Value& value, NamedFiles named) {
  const Fields fields = value.fields(words("ca_file", "tls", "known_hosts", "release_keys"));
  if (fields["ca_file"]) fields["tls"].refuse("`ca_file` and `tls` cannot go together; keep one of them");
  Trust trust{.ca_file = fields["ca_file"].file(named).value_or(""),
              .known_hosts = fields["known_hosts"].file(named).value_or(""),
              .pin_on_first_use = fields["tls"].one_of(words("pin-on-first-use")).has_value()};
  for (const Value& key : fields["release_keys"].one_or_more()) {
    if (const auto file = key.file(named)) trust.release_keys.push_back(*file);
  }
  return trust;
}

ImageStore read_images(const Value& value, NamedFiles named) {
  const Fields fields = value.fields(words("cache", "ca_file", "token_files", "proxy"));
  ImageStore store{.cache = fields["cache"].file(NamedFiles::unchecked).value_or(""),
                   .ca_file = fields["ca_file"].file(named).value_or(""),
                   .proxy = read_proxy(fields["proxy"])};
  if (std::error_code absent; std::filesystem::is_regular_file(store.cache, absent))
    fields["cache"].error("`cache` names a folder, and this is a file");
  for (const Value& entry : fields["token_files"].some_entries()) {
    check_url_beginning(entry);
    store.token_files[entry.key()] = entry.file(named).value_or("");
  }
  return store;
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

std::optional<Prometheus> read_prometheus(const Value& value, NamedFiles named) {
  if (!value) return std::nullopt;
  // Other readers would quote the value, which may hold a password.
  if (value.is(Node::Kind::text)) {
    value.error("`prometheus` is written as {url: URL}");
    return std::nullopt;
  }
  const Fields fields = value.fields(words("url", "ca_file", "token_file", "user", "password_file", "node_label",
                                           "pod_label", "job_label", "stale_after", "queries"));
  Prometheus server{.url = read_prometheus_url(fields),
                    .ca_file = fields["ca_file"].file(named).value_or(""),
                    .token_file = fields["token_file"].file(named).value_or(""),
                    .user = fields["user"].text().value_or(""),
                    .password_file = fields["password_file"].file(named).value_or("")};
  if (fields["token_file"]) {
    (fields["user"] ? fields["user"] : fields["password_file"])
        .refuse("`token_file` cannot go together with `user` or `password_file`; keep one login");
  } else if (static_cast<bool>(fields["user"]) != static_cast<bool>(fields["password_file"])) {
    fields.lacks("`user` and `password_file` go together; add the one that is missing");
  }
  server.node_label = read_label_name(fields["node_label"]).value_or(server.node_label);
  server.pod_label = read_label_name(fields["pod_label"]).value_or(server.pod_label);
  server.job_label = read_label_name(fields["job_label"]).value_or(server.job_label);
  server.stale_after = fields["stale_after"].positive_duration().value_or(server.stale_after);

  const Fields queries = fields["queries"].fields(words("interruptions", "busy", "performance", "headroom"));
  server.interruptions = queries["interruptions"].prose().value_or("");
  server.busy = queries["busy"].prose().value_or("");
  server.performance = queries["performance"].prose().value_or("");
  server.headroom = queries["headroom"].prose().value_or("");
  return server;
}

}  // namespace podwave::loader
