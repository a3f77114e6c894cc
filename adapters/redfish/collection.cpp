#include "adapters/redfish/collection.hpp"

#include <set>

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::redfish {
namespace {

constexpr std::size_t most_pages = 100;
constexpr std::size_t most_members = 2000;
constexpr int silences_before_plain = 3;

/// Each request has its own bounds, but one collection may take thousands.
class Budget {
 public:
  Budget(Errand& errand, const std::string& path)
      : errand_(errand), path_(path), end_(errand.now() + longest * errand.peers().outside().runtime.speed()) {}

  void spend_on(const Json& document) {
    bytes_ += document.serialized().size();
    if (bytes_ > most_mebibytes << 20) errand_.give_up(fmt::format("{} holds more than {} MiB", path_, most_mebibytes));
    if (errand_.now() > end_)
      errand_.give_up(fmt::format("{} takes more than {} to read", path_, format_duration(longest)));
  }

 private:
  /// In real time, as requests' time-outs are.
  static constexpr Duration longest = std::chrono::minutes{10};
  static constexpr std::size_t most_mebibytes = 32;

  Errand& errand_;
  const std::string& path_;
  Instant end_;
  std::size_t bytes_ = 0;
};

io::Task<Collection> follow_pages(Web& web, const std::string& path, Json page) {
  Collection collection;
  std::set<std::string> visited;
  Budget budget{web.errand(), path};
  for (;;) {
    if (!page["Members"].is_array() || page["error"]) collection.gap = fmt::format("{} lacks members", path);
    for (Json& member : page["Members"].items()) collection.members.push_back(std::move(member));
    const std::string_view link = page["Members@odata.nextLink"].text();
    if (link.empty() && collection.members.size() <= most_members) break;
    if (collection.members.size() > most_members || visited.size() == most_pages || !visited.emplace(link).second) {
      web.errand().give_up(fmt::format("the pages of {} do not end", path));
    }
    page = co_await web.read(web.path_of(link));
    budget.spend_on(page);
  }
  co_return collection;
}

io::Task<Reply> first_page_expanded(Web& web, const std::string& path) {
  Retries retries{web.errand()};
  for (int silences = 1; !web.peer().refuses_expand; ++silences) {
    Answer answer = co_await web.try_get(path + "?$expand=.($levels=1)");
    if (answer && answer->ok()) co_return std::move(*answer);
    if (answer) break;
    // Some BMCs choke on it. That is not remembered, since one that is starting looks the same.
    if (silences % silences_before_plain == 0 && !answer.error().unreachable) {
      Answer plain = co_await web.try_get(path);
      if (plain && plain->ok()) co_return std::move(*plain);
    }
    co_await retries.after(answer.error());
  }
  Reply reply = co_await web.get(path);
  if (reply.ok()) web.peer().refuses_expand = true;
  co_return reply;
}

io::Task<Collection> read_members(Web& web, const std::string& path, const Reply& first_page, Wanted wanted) {
  const Json page = web.document_of(first_page, path);
  Collection collection = co_await follow_pages(web, path, page);
  std::vector<Json> listed;
  listed.swap(collection.members);
  Budget budget{web.errand(), path};
  for (Json& member : listed) {
    if (member["Id"]) {
      collection.members.push_back(std::move(member));
    } else if (wanted == nullptr || wanted(id_of(member))) {
      const std::string link = web.path_of(member["@odata.id"].text());
      const Reply reply = co_await web.get(link);
      budget.spend_on(reply.body);
      if (reply.ok() && reply.body.is_object()) {
        collection.members.push_back(reply.body);
      } else {
        collection.gap = reply.ok() ? fmt::format("{} is no JSON object", link) : reply.complaint;
      }
    }
  }
  co_return collection;
}

}  // namespace

io::Task<Collection> list_collection(Web& web, std::string path) {
  const Json page = co_await web.read(path);
  co_return co_await follow_pages(web, path, page);
}

io::Task<Collection> read_collection(Web& web, std::string path, Wanted wanted) {
  const Reply reply = co_await first_page_expanded(web, path);
  co_return co_await read_members(web, path, reply, wanted);
}

io::Task<Collection> read_collection_or_gap(Web& web, std::string path) {
  Collection collection;
  try {
    collection = co_await read_collection(web, std::move(path));
  } catch (const Failed& failed) {
    if (failed.kind == Failure::Kind::refused && !tells_of_licence(failed.what())) throw;
    collection.gap = failed.what();
  }
  co_return collection;
}

io::Task<Collection> read_collection_if_there(Web& web, std::string path) {
  const Reply reply = co_await first_page_expanded(web, path);
  if (reply.status == 404) co_return Collection();
  co_return co_await read_members(web, path, reply, nullptr);
}

io::Task<Json> read_if_there(Web& web, std::string path) {
  const Reply reply = co_await web.get(path);
  if (reply.status == 404) co_return Json();
  co_return web.document_of(reply, path);
}

bool tells_of_licence(std::string_view complaint) {
  return contains(lower_case(complaint), "licens");
}

std::string_view id_of(const Json& resource) {
  const std::string_view id = resource["Id"].text();
  std::string_view link = resource["@odata.id"].text();
  if (link.ends_with('/')) link.remove_suffix(1);
  return id.empty() ? last_segment(link) : id;
}

}  // namespace podwave::adapters::redfish
