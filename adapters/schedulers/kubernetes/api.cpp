#include "adapters/schedulers/kubernetes/api.hpp"

#include <set>

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters::kubernetes {
namespace {

constexpr int page_size = 500;

Reply reply_to(const io::HttpRequest& request, const io::HttpResponse& response) {
  Reply reply{.status = response.status, .body = Json::parse(response.body)};
  if (reply.ok()) return reply;
  const std::string_view said = reply.body["message"] ? reply.body["message"].text() : trim(response.body);
  reply.complaint =
      fmt::format("Kubernetes at {} answered {} {} with HTTP {}: {}", to_string(request.address),
                  name_of(request.method), split(request.target, '?').front(), reply.status, printable(said, 300));
  return reply;
}

}  // namespace

io::Task<Answer> Api::send(io::Method method, std::string target, std::string json) {
  io::HttpRequest unsigned_request{.method = method, .target = std::move(target), .json = std::move(json)};
  if (method == io::Method::patch) unsigned_request.content_type = "application/merge-patch+json";
  // A rejected request had no effect, and the credentials may have been renewed since they were read.
  for (bool is_renewed = false;; is_renewed = true) {
    const io::HttpRequest request = co_await login_.sign(errand_, unsigned_request);
    co_await errand_.begin_request(peer_, "");
    const io::HttpResult result = co_await errand_.peers().outside().http.send(request);
    errand_.end_request(peer_, "");
    if (!result) {
      // A person who mends the kubeconfig should not have to restart podwave.
      if (result.error().kind == io::Fault::Kind::untrusted) login_.rejected(request);
      co_return errand_.explain(peer_, result.error());
    }
    if (result->status != 401) co_return reply_to(request, *result);
    login_.rejected(request);
    if (is_renewed)
      refuse(fmt::format("Kubernetes at {} rejected the credentials (HTTP 401)", to_string(request.address)));
  }
}

io::Task<Reply> Api::ask(std::string target, std::string json) {
  const io::Method method = json.empty() ? io::Method::get : io::Method::post;
  Retries retries{errand_};
  for (;;) {
    Answer answer = co_await send(method, target, json);
    if (answer && (answer->status == 404 || (answer->ok() && answer->body.is_object()))) co_return std::move(*answer);
    if (answer && answer->status == 403) refuse(answer->complaint);
    // The list that was being paged through is no longer kept.
    if (answer && answer->status == 410) errand_.give_up(answer->complaint);
    Silence silence{.message = "Kubernetes answered with no JSON object"};
    if (!answer) silence = answer.error();
    if (answer && !answer->ok()) silence.message = answer->complaint;
    co_await retries.after(silence);
  }
}

io::Task<> Api::list(std::string path, std::string query, std::function<void(const Json&)> take) {
  // Far more than the pods of the largest cluster fill.
  constexpr std::size_t most_pages = 10'000;
  std::set<std::string> asked_for;
  std::string next;
  do {
    if (asked_for.size() == most_pages || !asked_for.insert(next).second)
      errand_.give_up(fmt::format("Kubernetes' pages of {} do not end", path));
    const std::string target = fmt::format("{}?{}limit={}&continue={}", path, query, page_size, percent_encoded(next));
    const Reply page = co_await ask(target, "");
    if (!page.ok()) refuse(page.complaint);
    // Anything else would read as a list of nothing, and so as an empty node.
    if (!page.body["kind"].text().ends_with("List"))
      errand_.give_up(fmt::format("Kubernetes gave no list for {}", path));
    for (const Json& item : page.body["items"].items()) take(item);
    next = page.body["metadata"]["continue"].text();
  } while (!next.empty());
}

}  // namespace podwave::adapters::kubernetes
