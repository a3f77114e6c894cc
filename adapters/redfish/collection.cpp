#include "adapters/redfish/collection.hpp"

#include <set>

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"

namespace podwave::adapters::redfish {
namespace {

constexpr std::size_t most_pages = 100;
constexpr std::size_t most_members = 2000;

io::Task<Collection> follow_pages(Web& web, const std::string& path, Json page) {
  Collection collection;
  std::set<std::string> visited;
  for (;;) {
    if (!page["Members"].is_array() || page["error"]) collection.gap = fmt::format("{} lacks members", path);
    for (Json& member : page["Members"].items()) collection.members.push_back(std::move(member));
    const std::string_view link = page["Members@odata.nextLink"].text();
    if (link.empty() && collection.members.size() <= most_members) break;
    if (collection.members.size() > most_members || visited.size() == most_pages || !visited.emplace(link).second) {
      web.errand().give_up(fmt::format("the pages of {} do not end", path));
    }
    page = co_await web.read(web.path_of(link));
  }
  co_return collection;
}

io::Task<Reply> first_page_expanded(Web& web, const std::string& path) {
  if (!web.peer().refuses_expand) {
    Reply reply = co_await web.get(path + "?$expand=.($levels=1)");
    if (reply.ok()) co_return reply;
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
  for (Json& member : listed) {
    if (member["Id"]) {
      collection.members.push_back(std::move(member));
    } else if (wanted == nullptr || wanted(id_of(member))) {
      const std::string link = web.path_of(member["@odata.id"].text());
      const Reply reply = co_await web.get(link);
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

std::string_view id_of(const Json& resource) {
  const std::string_view id = resource["Id"].text();
  return id.empty() ? last_segment(resource["@odata.id"].text()) : id;
}

}  // namespace podwave::adapters::redfish
