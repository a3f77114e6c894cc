#include "cli/app/netbox_source.hpp"

#include <cstdlib>

#include <fmt/core.h>

#include "adapters/netbox/client.hpp"
#include "adapters/netbox/devices.hpp"
#include "adapters/transports/transports.hpp"
#include "plans/base/files.hpp"
#include "plans/base/text.hpp"
#include "plans/loader/addresses.hpp"

namespace podwave::cli {
namespace {

constexpr std::size_t devices_between_reports = 10'000;

Secret read_netbox_token(const std::string& file) {
  if (file.empty()) {
    const char* token = std::getenv("NETBOX_TOKEN");
    return Secret{std::string{trim(token != nullptr ? token : "")}};
  }
  // The name is not quoted: it may be the token itself, given by mistake.
  if (!std::filesystem::exists(file)) throw InputError{"the file that --token-file names does not exist"};
  Secret token{std::string{trim(read_file(file, std::size_t{1} << 16))}};
  if (token.empty()) throw InputError{file + " is empty"};
  return token;
}

/// By the rules for the fleet file's proxies.
void check_proxy(const std::string& proxy) {
  Problems problems;
  loader::Source nowhere{"--proxy", problems};
  const loader::Node node{.kind = loader::Node::Kind::text, .text = proxy};
  if (proxy.empty() || loader::read_url({node, nowhere, "--proxy"}, words("http", "https", "socks5", "socks5h")))
    return;
  throw InputError{"--proxy: " + problems.at(0).message};
}

struct Network {
  Network() = default;
  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;
  ~Network() { runtime->shutdown(); }

  std::unique_ptr<io::Runtime> runtime = io::make_real_runtime({});
  std::unique_ptr<io::Http> http = io::make_https_client(*runtime, {});
};

}  // namespace

importing::Listing read_netbox(const NetboxImportOptions& options, const importing::Mapping& mapping,
                               const Console& console) {
  check_proxy(options.proxy);
  const Network network;
  adapters::netbox::Client client{{.url = options.url,
                                   .token = read_netbox_token(options.token_file),
                                   .ca_file = options.ca_file,
                                   .proxy = options.proxy,
                                   .filters = options.filters,
                                   .page_size = options.page_size},
                                  *network.runtime,
                                  *network.http};
  adapters::netbox::DeviceReader reader{
      options.filters.empty() ? options.url : fmt::format("{} ({})", options.url, join(options.filters)), mapping};
  std::size_t read = 0;
  client.read_devices([&](const adapters::Json& device, std::size_t count) {
    reader.add(device);
    if (++read % devices_between_reports == 0) {
      console.say(fmt::format("Read {} of {}", with_commas(read), count_of(count, "device")));
    }
  });
  return reader.finish();
}

}  // namespace podwave::cli
