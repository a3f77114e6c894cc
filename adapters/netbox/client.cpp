#include "adapters/netbox/client.hpp"

#include <algorithm>
#include <unordered_set>

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/access/url.hpp"
#include "plans/base/files.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::netbox {
namespace {

constexpr int most_tries = 3;
constexpr std::chrono::seconds pause_between_tries{2};
constexpr std::chrono::seconds page_timeout{180};
constexpr std::size_t most_devices = 5'000'000;
constexpr std::string_view try_again = "; run the import again";

std::string list_path(std::string path) {
  for (const std::string_view ending : {"/", "/dcim/devices", "/api"}) {
    if (path.ends_with(ending)) path.resize(path.size() - ending.size());
  }
  return path + "/api/dcim/devices/";
}

std::string as_parameter(std::string_view filter) {
  const auto equals = filter.find('=');
  const std::string_view key = filter.substr(0, equals);
  // NetBox drops an empty filter, and would answer with every device.
  if (equals == std::string_view::npos || equals + 1 == filter.size() || !is_made_of(key, "_")) {
    throw InputError{fmt::format("--filter {}: write KEY=VALUE, such as site=ohio", printable(filter, 100))};
  }
  if (std::ranges::count(words("limit", "offset", "start", "ordering", "brief", "fields", "omit", "exclude", "format"),
                         key) > 0) {
    throw InputError{fmt::format("--filter {}: that is no filter; podwave pages through the list itself", key)};
  }
  return fmt::format("{}={}&", key, percent_encoded(filter.substr(equals + 1)));
}

bool may_pass(const io::HttpResult& result) {
  if (!result) return result.error().kind == io::Fault::Kind::lost;
  return result->status == 429 || (result->status >= 502 && result->status <= 504);
}

std::string header_of(const io::HttpResponse& response, std::string_view name) {
  const auto found = std::ranges::find(response.headers, name, &io::Headers::value_type::first);
  return found != response.headers.end() ? found->second : "";
}

std::string why_refused(const io::HttpResponse& response, bool has_token) {
  const int status = response.status;
  const Json body = Json::parse(response.body);
  std::string cause = fmt::format("HTTP {}", status);
  if (body) cause += fmt::format(" ({})", body["detail"] ? std::string{body["detail"].text()} : body.serialized());
  if (status / 100 == 3) {
    return fmt::format("{}, a redirect to {}, which is not followed; give NetBox's own URL", cause,
                       header_of(response, "location"));
  }
  if (status == 401 || status == 403) {
    return cause + (has_token ? "; the token must be valid from this machine, and may view devices"
                              : "; give a token with --token-file or NETBOX_TOKEN");
  }
  if (status == 400) return cause + "; check each --filter";
  return status == 404 ? cause + "; is this NetBox's URL?" : cause;
}

/// Holds the pages to being one list. Each begins with the last device of the one before, because a deletion and an
/// addition between two pages leave the count as it was and hide a device.
class Continuity {
 public:
  [[nodiscard]] std::size_t next_offset() const { return ids_.size() - (overlaps_ ? 1 : 0); }
  [[nodiscard]] std::size_t count() const { return count_.value_or(0); }
  [[nodiscard]] bool is_whole() const { return count_ == ids_.size(); }

  /// Returns the devices that are new.
  std::vector<Json> take(const Json& page) {
    const auto count = page["count"].integer();
    if (!count || *count < 0 || !page["results"].is_array()) throw InputError{"the reply is not a list of NetBox's"};
    take_count(static_cast<std::size_t>(*count));
    std::vector<Json> devices = page["results"].items();
    const bool was_long = devices.size() > 1;
    if (overlaps_ && !devices.empty()) {
      const long first = id_of(devices.front());
      if (first == first_id_ && first != last_id_)
        throw InputError{"it is the first page again; a proxy may drop the query"};
      if (first != last_id_) throw InputError{fmt::format("the devices changed while they were read{}", try_again)};
      devices.erase(devices.begin());
    }
    for (const Json& device : devices) take_id(id_of(device));
    if (ids_.size() > *count_) throw InputError{fmt::format("there are more devices than the {} announced", *count_)};
    if (!is_whole() && (devices.empty() || !page["next"])) {
      throw InputError{
          fmt::format("the list ends after {} of {}", with_commas(ids_.size()), count_of(*count_, "device"))};
    }
    overlaps_ = was_long;
    return devices;
  }

 private:
  static long id_of(const Json& device) {
    const auto id = device["id"].integer();
    if (!id) throw InputError{"a device has no id, so the reply is not NetBox's"};
    return *id;
  }

  void take_count(std::size_t count) {
    if (count > most_devices)
      throw InputError{fmt::format("{} are more than a fleet can have", count_of(count, "device"))};
    if (count_.value_or(count) != count) {
      throw InputError{fmt::format("the count of devices went from {} to {} while they were read{}",
                                   with_commas(*count_), with_commas(count), try_again)};
    }
    count_ = count;
  }

  void take_id(long id) {
    if (ids_.empty()) first_id_ = id;
    if (!ids_.insert(id).second) throw InputError{fmt::format("the device with the id {} came twice{}", id, try_again)};
    last_id_ = id;
  }

  std::optional<std::size_t> count_;
  std::unordered_set<long> ids_;
  long first_id_ = 0;
  long last_id_ = 0;
  bool overlaps_ = false;
};

io::Task<> send_into(io::Http& http, io::HttpRequest request, std::optional<io::HttpResult>& result) {
  io::HttpResult received = co_await http.send(std::move(request));
  result.emplace(std::move(received));
}

}  // namespace

Client::Client(const Server& server, io::Runtime& runtime, io::Http& http)
    : runtime_(runtime), http_(http), token_(server.token) {
  // The URL is not quoted: it may hold a password.
  const std::optional<Url> url = parse_url(server.url);
  if (!url || contains(url->target, "?")) {
    throw InputError{"NetBox's URL is written as https://HOST[:PORT][/PATH], with no login; a query goes in --filter"};
  }
  if (!token_.empty() && !is_made_of(token_.reveal(), "-._~+/=")) {
    throw InputError{"the token is not one word of letters and digits; give it alone, without `Token` or `Bearer`"};
  }
  request_ = {.address = url->address, .target = list_path(url->target) + "?", .timeout = page_timeout};
  for (const std::string& filter : server.filters) request_.target += as_parameter(filter);
  // By id, a device that is renamed meanwhile keeps its place. Config contexts are most of the server's work.
  request_.target += fmt::format("exclude=config_context&ordering=id&limit={}&offset=", server.page_size);
  request_.headers.emplace_back("accept", "application/json");
  if (token_.reveal().starts_with("nbt_")) {
    request_.token = token_;
  } else if (!token_.empty()) {
    request_.headers.emplace_back("authorization", "Token " + token_.reveal());
  }
  request_.route = std::make_shared<const io::Route>(
      io::Route{.proxy = server.proxy,
                .authorities = server.ca_file.empty() ? "" : read_file(server.ca_file),
                .plain = url->plain});
}

void Client::read_devices(const std::function<void(const Json&, std::size_t)>& take) {
  Continuity list;
  for (int number = 1; !list.is_whole(); ++number) {
    std::vector<Json> devices;
    try {
      devices = list.take(page_at(list.next_offset()));
    } catch (const InputError& cause) {
      throw InputError{fmt::format("cannot read page {} of NetBox's devices, so nothing was imported: {}", number,
                                   printable(replaced(cause.what(), token_.reveal(), "(secret)"), 600))};
    }
    for (const Json& device : devices) take(device, list.count());
  }
}

Json Client::page_at(std::size_t offset) {
  io::HttpRequest request = request_;
  request.target += std::to_string(offset);
  const io::HttpResult result = send(request);
  if (!result) {
    const bool is_untrusted = result.error().kind == io::Fault::Kind::untrusted;
    throw InputError{result.error().message + (is_untrusted ? "; name its authority with --ca-file" : "")};
  }
  if (result->status != 200) throw InputError{why_refused(*result, !token_.empty())};
  Json page = Json::parse(result->body);
  if (page) return page;
  throw InputError{trim(result->body).starts_with('<')
                       ? "the reply is HTML, not JSON; a proxy or a sign-on page may stand before NetBox"
                       : "the reply is not JSON, or is cut short"};
}

io::HttpResult Client::send(const io::HttpRequest& request) {
  for (int tries = 1;; ++tries) {
    std::optional<io::HttpResult> result;
    runtime_.complete(send_into(http_, request, result));
    if (tries == most_tries || !may_pass(result.value())) return std::move(*result);
    runtime_.complete(runtime_.sleep_for(pause_between_tries * tries));
  }
}

}  // namespace podwave::adapters::netbox
