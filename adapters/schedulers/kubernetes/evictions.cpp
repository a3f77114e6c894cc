#include "adapters/schedulers/kubernetes/evictions.hpp"

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::kubernetes {
namespace {

std::optional<std::string> cause_in(const Reply& reply, std::string_view reason) {
  for (const Json& cause : reply.body["details"]["causes"].items()) {
    if (cause["reason"].text() == reason) return printable(cause["message"].text(), 300);
  }
  return std::nullopt;
}

/// "a, b, c and 5 more".
std::string titles_of(const std::vector<Tenant>& tenants, std::size_t most) {
  std::vector<std::string> titles;
  for (const Tenant& tenant : tenants) {
    if (titles.size() == most) return fmt::format("{} and {} more", join(titles), tenants.size() - most);
    titles.push_back(tenant.title());
  }
  return join(titles);
}

}  // namespace

io::Task<std::string> Evictions::request(std::vector<Tenant> tenants) {
  std::erase_if(tenants, [](const Tenant& tenant) { return tenant.is_terminating; });
  if (tenants.empty()) co_return std::string();
  bool is_news = !obstacle_.empty() && told_obstacles_.insert(obstacle_).second;
  for (const Tenant& tenant : tenants) is_news |= intended_uids_.insert(tenant.uid).second;
  if (is_news) {
    std::string effect = "evict " + titles_of(tenants, 20);
    if (!obstacle_.empty()) effect += fmt::format(" (so far {})", obstacle_);
    const Reading before{{"pods", titles_of(tenants, tenants.size())}};
    co_await attempt_.intend(std::move(effect), before);
  }
  obstacle_.clear();
  for (const Tenant& tenant : tenants) {
    const std::string trouble = co_await evict(tenant);
    if (obstacle_.empty() && !trouble.empty())
      obstacle_ = fmt::format("{} is not evicted: {}", tenant.title(), trouble);
  }
  co_return obstacle_;
}

io::Task<std::string> Evictions::evict(const Tenant& tenant) {
  const std::string target = fmt::format("/api/v1/namespaces/{}/pods/{}/eviction", percent_encoded(tenant.space),
                                         percent_encoded(tenant.name));
  // The uid spares a successor of the same name, which may run on another node.
  const std::string eviction =
      fmt::format(R"({{"apiVersion":"policy/v1","kind":"Eviction","metadata":{{"namespace":{},"name":{}}},)"
                  R"("deleteOptions":{{"preconditions":{{"uid":{}}}}}}})",
                  json_string(tenant.space), json_string(tenant.name), json_string(tenant.uid));
  const Answer answer = co_await api_.send(io::Method::post, target, eviction);
  if (!answer) co_return answer.error().message;
  if (answer->ok() || answer->status == 404 || cause_in(*answer, "NamespaceTerminating")) co_return std::string();
  if (answer->status == 403 || contains(answer->complaint, "more than one PodDisruptionBudget")) {
    refuse(answer->complaint);
  }
  co_return cause_in(*answer, "DisruptionBudget").value_or(answer->complaint);
}

}  // namespace podwave::adapters::kubernetes
