#include "adapters/sonic/fabric_manager.hpp"

#include <map>

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "adapters/access/url.hpp"
#include "adapters/access/web.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::sonic {
namespace {

constexpr const char* url_key = "fabric_manager_url";
constexpr const char* pointer_key = "fabric_manager_pointer";
constexpr const char* value_key = "fabric_manager_value";
constexpr std::string_view own_origin = "https://{host}";

/// A tray's `os` address with other HTTPS ports. Peers are told apart by where their endpoints lie, so these must last.
struct Doors {
  std::map<std::uint16_t, Endpoint> by_port;
};

/// RFC 6901.
Json part_at(Json json, std::string_view pointer) {
  for (const std::string_view escaped : split(pointer.substr(1), '/')) {
    const std::string key = replaced(replaced(std::string{escaped}, "~1", "/"), "~0", "~");
    const std::vector<Json> items = json.items();
    const auto index = static_cast<std::size_t>(parse_integer(key).value_or(-1));
    json = index < items.size() ? items[index] : json[key];
  }
  return json;
}

}  // namespace

std::string Census::shortfall(std::size_t needed, std::string_view where) const {
  if (healthy >= needed) return {};
  return fmt::format("the fabric manager is healthy on {} of {}, and must be on {}{}{}", healthy, where, needed,
                     details.empty() ? "" : ": ", join(details, "; "));
}

const std::vector<std::string>& FabricManager::settings() {
  static const std::vector<std::string> keys{url_key, pointer_key, value_key};
  return keys;
}

FabricManager::FabricManager(Errand& errand, const std::function<std::string(std::string_view)>& setting)
    : errand_(errand), pointer_(setting(pointer_key)), wanted_(setting(value_key)) {
  const std::string text = setting(url_key);
  if (text.empty() || pointer_.empty() || wanted_.empty()) {
    refuse(fmt::format(
        "two fabric-manager instances must stay up, and AMD has published no way to ask them: in a profile that "
        "extends this one, give the switch role `with: {{{}: ..., {}: ..., {}: ...}}`",
        url_key, pointer_key, value_key));
  }
  std::string_view rest = text;
  const bool has_origin = rest.starts_with(own_origin);
  if (has_origin) rest.remove_prefix(own_origin.size());
  const bool has_port = has_origin && rest.starts_with(':');
  const auto url = parse_url("https://host" + std::string{rest});
  if (!url || url->address.host != "host" || (!has_port && !rest.starts_with('/'))) {
    refuse(fmt::format(
        "`{}` must be a path, or begin with {} or {}:PORT, since each tray's login goes with it; it is \"{}\"", url_key,
        own_origin, own_origin, printable(text)));
  }
  if (!pointer_.starts_with('/')) {
    refuse(fmt::format("`{}` must be a JSON pointer such as /status, not \"{}\"", pointer_key, printable(pointer_)));
  }
  if (has_port) port_ = url->address.port;
  target_ = url->target;
}

const Endpoint& FabricManager::door_of(const Device& tray) const {
  const Endpoint& os = os_of(tray);
  if (!port_ || port_ == os.https_port) return os;
  Endpoint& door = errand_.peers().web(os).memory<Doors>().by_port.try_emplace(*port_, os).first->second;
  door.https_port = *port_;
  return door;
}

io::Task<Instance> FabricManager::ask(const Device& tray) {
  using enum Instance::State;
  Instance found;
  try {
    Web web{errand_, door_of(tray)};
    const Answer answer = co_await web.try_get(target_);
    const Json value = answer ? part_at(answer->body, pointer_) : Json();
    const std::string said = value.text().empty() ? value.serialized() : std::string{value.text()};
    if (!answer) {
      found = {answer.error().unreachable ? unseen : unclear, answer.error().message};
    } else if (!answer->ok()) {
      found = {answer->status == 404 ? unseen : unclear, answer->complaint};
    } else if (!value) {
      found = {unclear, fmt::format("its answer has nothing at {}", pointer_)};
    } else if (said != wanted_) {
      found = {unhealthy, fmt::format(R"({} is "{}", not "{}")", pointer_, printable(said, 100), wanted_)};
    }
  } catch (const Failed& failed) {
    found = {barred, failed.what()};
  }
  co_return found;
}

io::Task<Census> FabricManager::ask_each(std::vector<const Device*> trays, std::size_t enough) {
  Census census;
  for (const Device* tray : trays) {
    if (census.healthy >= enough) break;
    const Instance instance = co_await ask(*tray);
    if (instance.is_there()) ++census.there;
    if (instance.state == Instance::State::healthy) {
      ++census.healthy;
    } else {
      census.details.push_back(fmt::format("{}: {}", tray->name, instance.detail));
    }
  }
  co_return census;
}

}  // namespace podwave::adapters::sonic
