#include "adapters/schedulers/kubernetes/kubeconfig.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <openssl/evp.h>
#include <yaml-cpp/yaml.h>

#include "adapters/access/json.hpp"
#include "adapters/access/parsing.hpp"
#include "plans/base/files.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::kubernetes {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t largest_file = std::size_t{16} << 20;

std::optional<std::string> decode_base64(std::string text) {
  std::erase_if(text, [](char letter) { return letter == '\n' || letter == '\r' || letter == ' '; });
  const std::size_t padding = text.size() - (text.find_last_not_of('=') + 1);
  if (text.size() % 4 != 0 || padding > 2) return std::nullopt;
  std::string bytes(text.size(), '\0');
  const int size = EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                                   reinterpret_cast<const unsigned char*>(text.data()), static_cast<int>(text.size()));
  if (size < 0) return std::nullopt;
  bytes.resize(static_cast<std::size_t>(size) - padding);
  return bytes;
}

std::optional<Address> address_of(std::string_view host, std::string_view port) {
  const auto number = parse_integer(port);
  if (!is_made_of(host, "-_.:") || !number || *number < 1 || *number > 65535) return std::nullopt;
  return Address{std::string{host}, static_cast<std::uint16_t>(*number)};
}

/// "host", "host:port" or "[::1]:port".
std::optional<Address> parse_authority(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  const bool has_port = colon != std::string_view::npos && !text.ends_with(']');
  std::string_view host = has_port ? text.substr(0, colon) : text;
  if (host.starts_with('[') && host.ends_with(']')) {
    host = host.substr(1, host.size() - 2);
  } else if (contains(host, ":")) {
    return std::nullopt;
  }
  return address_of(host, has_port ? text.substr(colon + 1) : "443");
}

/// One mapping of a kubeconfig. Keys that it is not asked for are other programs' business.
class Section {
 public:
  Section(const YAML::Node& node, fs::path file, std::string title)
      : node_(node), file_(std::move(file)), title_(std::move(title)) {
    if (!node_.IsDefined() || !node_.IsMap()) fail("should be a mapping");
  }

  [[noreturn]] void fail(std::string_view problem) const {
    throw InputError{fmt::format("{}: {} {}", file_.string(), title_, problem)};
  }

  [[nodiscard]] bool has(const std::string& key) const {
    const YAML::Node value = node_[key];
    return value.IsDefined() && !value.IsNull() && !(value.IsScalar() && value.Scalar().empty());
  }

  [[nodiscard]] std::string text(const std::string& key) const {
    if (!has(key)) return {};
    if (!node_[key].IsScalar()) fail(fmt::format("has a `{}` that is not text", key));
    return node_[key].Scalar();
  }

  [[nodiscard]] std::string required(const std::string& key) const {
    if (!has(key)) fail(fmt::format("has no `{}`", key));
    return text(key);
  }

  [[nodiscard]] bool is_set(const std::string& key) const { return has(key) && node_[key].as<bool>(true); }
  [[nodiscard]] fs::path path(const std::string& key) const { return fs::absolute(file_).parent_path() / text(key); }
  [[nodiscard]] Section inner(const YAML::Node& node) const { return {node, file_, title_}; }
  [[nodiscard]] Section part(const std::string& key) const { return inner(node_[key]); }

  [[nodiscard]] std::vector<YAML::Node> list(const std::string& key) const {
    if (!has(key)) return {};
    const YAML::Node items = node_[key];
    if (!items.IsSequence()) fail(fmt::format("has a `{}` that is not a list", key));
    return {items.begin(), items.end()};
  }

  /// From the list of "cluster", "context" or "user".
  [[nodiscard]] Section named(const std::string& kind, const std::string& name) const {
    const std::string title = fmt::format("{} \"{}\"", kind, printable(name));
    for (const YAML::Node& item : list(kind + "s")) {
      if (inner(item).text("name") == name) return {item[kind], file_, title};
    }
    fail("has no " + title);
  }

  /// From KEY-data, or else the file that KEY names. Empty with neither.
  [[nodiscard]] std::string pem(const std::string& key) const {
    if (!has(key + "-data") && !has(key)) return {};
    const auto content = has(key + "-data") ? decode_base64(text(key + "-data")) : read_file(path(key), largest_file);
    if (!content) fail(fmt::format("has a `{}-data` that is not base64", key));
    if (!contains(*content, "-----BEGIN ")) fail(fmt::format("has a `{}` that is not in PEM format", key));
    return *content;
  }

  void refuse_any(std::initializer_list<const char*> keys, std::string_view advice) const {
    for (const char* key : keys) {
      if (has(key)) fail(fmt::format("sets `{}`, which podwave does not support; {}", key, advice));
    }
  }

 private:
  YAML::Node node_;
  fs::path file_;
  std::string title_;
};

void read_server(const Section& section, Cluster& cluster) {
  constexpr std::string_view scheme = "https://";
  const std::string url = section.required("server");
  if (!url.starts_with(scheme)) section.fail("has a `server` that does not start with https://");
  const std::size_t slash = std::min(url.find('/', scheme.size()), url.size());
  const auto address = parse_authority(std::string_view{url}.substr(scheme.size(), slash - scheme.size()));
  cluster.prefix = url.substr(slash);
  while (cluster.prefix.ends_with('/')) cluster.prefix.pop_back();
  if (!address || !(cluster.prefix.empty() || is_made_of(cluster.prefix, "/-._~%:"))) {
    section.fail("has a `server` that is not like https://HOST:PORT/PATH");
  }
  cluster.address = *address;

  if (section.is_set("insecure-skip-tls-verify")) {
    section.fail("sets `insecure-skip-tls-verify`, and podwave always verifies; give its `certificate-authority`");
  }
  section.refuse_any({"tls-server-name"}, "put a name that the certificate holds in `server`");
  cluster.route.authorities = section.pem("certificate-authority");

  const std::string proxy = section.text("proxy-url");
  const bool is_url = proxy.starts_with("http://") || proxy.starts_with(scheme) || proxy.starts_with("socks5://");
  if (!proxy.empty() && !(is_url && is_made_of(proxy, "-_.:/[]"))) {
    section.fail("has a `proxy-url` that is not an http, https or socks5 URL without a password");
  }
  // To kubectl, socks5 means that the proxy looks the name up.
  cluster.route.proxy = proxy.starts_with("socks5:") ? "socks5h" + proxy.substr(proxy.find(':')) : proxy;
}

Plugin read_plugin(const Section& exec) {
  if (exec.text("interactiveMode") == "Always") exec.fail("has an `exec` plugin that needs a terminal");
  if (exec.is_set("provideClusterInfo")) exec.fail("sets `provideClusterInfo`, which podwave does not support");
  const std::string command = exec.required("command");
  Plugin plugin{.words = {contains(command, "/") ? exec.path("command").lexically_normal().string() : command}};
  for (const YAML::Node& argument : exec.list("args")) {
    if (!argument.IsScalar()) exec.fail("has `args` that are not all text");
    plugin.words.push_back(argument.Scalar());
  }
  for (const YAML::Node& item : exec.list("env")) {
    const Section variable = exec.inner(item);
    if (!is_made_of(variable.text("name"), "_")) exec.fail("has an `env` entry without a proper `name`");
    plugin.environment[variable.text("name")] = variable.text("value");
  }
  plugin.environment["KUBERNETES_EXEC_INFO"] =
      fmt::format(R"({{"apiVersion":{},"kind":"ExecCredential","spec":{{"interactive":false}}}})",
                  json_string(exec.required("apiVersion")));
  return plugin;
}

void read_user(const Section& user, const fs::path& file, Cluster& cluster) {
  user.refuse_any({"auth-provider", "username", "password", "as", "as-uid", "as-groups", "as-user-extra"},
                  "use a token, a client certificate or an `exec` plugin");
  cluster.route.client_certificate = user.pem("client-certificate");
  cluster.route.client_key = Secret{user.pem("client-key")};
  if (cluster.route.client_certificate.empty() != cluster.route.client_key.empty()) {
    user.fail("needs both a `client-certificate` and a `client-key`, or neither");
  }
  if (user.has("token")) cluster.token = bearer_token(user.text("token"), file.string());
  if (user.has("tokenFile")) cluster.token_file = user.path("tokenFile");
  if (user.has("token") || user.has("tokenFile") || !cluster.route.client_key.empty()) return;
  if (!user.has("exec")) user.fail("has no token, client certificate or `exec` plugin");
  cluster.plugin = read_plugin(user.part("exec"));
}

YAML::Node parse_yaml(const fs::path& file) {
  try {
    return YAML::Load(read_file(file, largest_file));
  } catch (const YAML::Exception& error) {
    // The library's own message may quote the file.
    throw InputError{fmt::format("{}:{}: this is not valid YAML", file.string(), error.mark.line + 1)};
  }
}

}  // namespace

Cluster read_kubeconfig(const fs::path& file, const std::string& context) {
  const Section top{parse_yaml(file), file, "the kubeconfig"};
  if (context.empty() && !top.has("current-context")) {
    top.fail("has no `current-context`; name a `context` in the fleet file");
  }
  const Section chosen = top.named("context", context.empty() ? top.text("current-context") : context);
  Cluster cluster;
  read_server(top.named("cluster", chosen.required("cluster")), cluster);
  read_user(top.named("user", chosen.required("user")), file, cluster);
  return cluster;
}

Cluster read_service_account(const fs::path& folder, const char* host, const char* port) {
  const auto address = host != nullptr && port != nullptr ? address_of(host, port) : std::nullopt;
  if (!address) {
    throw InputError{
        "the scheduler has no `kubeconfig`, and podwave does not run in a cluster: KUBERNETES_SERVICE_HOST and "
        "KUBERNETES_SERVICE_PORT give no address"};
  }
  Cluster cluster{.address = *address, .token_file = folder / "token"};
  cluster.route.authorities = read_file(folder / "ca.crt", largest_file);
  return cluster;
}

Secret bearer_token(std::string_view text, std::string_view source) {
  const std::string_view token = trim(text);
  if (token.empty() || !std::ranges::all_of(token, [](char letter) { return letter > ' ' && letter <= '~'; })) {
    throw InputError{fmt::format("the token from {} is empty, or is not one word of ASCII", source)};
  }
  return Secret{std::string{token}};
}

}  // namespace podwave::adapters::kubernetes
