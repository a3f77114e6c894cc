#include "adapters/access/web.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/access/parsing.hpp"
#include "plans/base/text.hpp"

namespace podwave::adapters {
namespace {

constexpr int most_redirects = 3;
/// NVIDIA allows 10 to 15 minutes for a tray's package.
constexpr std::chrono::minutes upload_timeout{20};

bool is_redirect(int status) {
  return status == 301 || status == 302 || status == 303 || status == 307 || status == 308;
}

bool is_passing(int status) {
  return status == 429 || (status >= 500 && status != 501);
}

/// Redfish errors and NVUE's problem reports have their own fields; anything else is quoted.
std::string words_in(const Json& body, std::string_view raw) {
  std::vector<std::string> found;
  for (const Json& message : body["error"]["@Message.ExtendedInfo"].items()) {
    if (!message["Message"].text().empty()) found.emplace_back(message["Message"].text());
  }
  for (const Json& field : {body["error"]["message"], body["detail"]}) {
    if (found.empty() && !field.text().empty()) found.emplace_back(field.text());
  }
  return printable(found.empty() ? trim(raw) : join(found, " "), 300);
}

std::string_view without_query(std::string_view target) {
  return target.substr(0, target.find('?'));
}

/// The tag as it was given, then as some BMCs want it back instead. Each stands for the same state of the resource.
std::vector<std::string> spellings_of(std::string_view tag) {
  const std::string plain = replaced(std::string{tag}, "-gzip", "");
  const std::string strong = plain.starts_with("W/") ? plain.substr(2) : plain;
  const std::string bare = replaced(strong, "\"", "");
  std::vector<std::string> spellings;
  if (bare.empty() || printable(tag) != tag) return spellings;
  for (const std::string& one : {std::string{tag}, plain, strong, bare, "W/" + strong}) {
    if (std::ranges::count(spellings, one) == 0) spellings.push_back(one);
  }
  return spellings;
}

}  // namespace

std::string_view Reply::header(std::string_view name) const {
  const auto found = std::ranges::find(headers, name, &io::Headers::value_type::first);
  return found == headers.end() ? std::string_view{} : found->second;
}

io::HttpRequest Web::request(io::Method method, std::string target) const {
  return {.address = endpoint_.https(),
          .method = method,
          .target = std::move(target),
          .route = errand_.peers().route_to(endpoint_)};
}

Answer Web::interpret(io::HttpResult result, io::Method method, std::string_view target) {
  Peers& peers = errand_.peers();
  if (!result) {
    const io::Fault& fault = result.error();
    return errand_.explain(peer_,
                           peers.fleet().trust.pin_on_first_use ? peers.with_trust_advice(endpoint_, fault) : fault);
  }
  if (result->status == 401) {
    peers.doubt_password(endpoint_);
    return errand_.login_rejected(peer_, fmt::format("{} rejected the password of user {} (HTTP 401)",
                                                     to_string(endpoint_.https()), endpoint_.credential->user));
  }
  Reply reply{.status = result->status, .body = Json::parse(result->body), .headers = std::move(result->headers)};
  reply.location = reply.header("location");
  if (reply.ok()) return reply;
  const std::string said = words_in(reply.body, result->body);
  reply.complaint = fmt::format("{} answered {} {} with HTTP {}{}{}", to_string(endpoint_.https()), name_of(method),
                                without_query(target), reply.status, said.empty() ? "" : ": ", said);
  if (is_passing(reply.status)) return Silence{.message = reply.complaint};
  return reply;
}

std::string_view Web::resource_of(io::Method method, std::string_view target) {
  return method == io::Method::get ? without_query(target) : std::string_view{};
}

io::Task<Answer> Web::exchange_with_password(io::HttpRequest& outgoing) {
  const io::Method method = outgoing.method;
  const std::string target = outgoing.target;
  const std::string_view resource = resource_of(method, target);
  outgoing.login = errand_.peers().web_login_at_hand(endpoint_);
  if (!outgoing.login) outgoing.login = co_await errand_.peers().web_login(endpoint_);
  while (const auto later = errand_.try_to_begin_request(peer_, resource)) co_await errand_.sleep_until(*later);
  io::HttpResult result = co_await errand_.peers().outside().http.send(std::move(outgoing));
  errand_.end_request(peer_, resource);
  if (result && result->status != 401) peer_.login_accepted();
  co_return interpret(std::move(result), method, target);
}

io::Task<Answer> Web::exchange_in_place(io::HttpRequest& outgoing) {
  return peer_.uses_sessions ? exchange_in_session(std::move(outgoing)) : exchange_with_password(outgoing);
}

io::Task<Answer> Web::exchange(io::HttpRequest outgoing) {
  Answer answer = co_await exchange_in_place(outgoing);
  trouble_ = trouble_in(answer);
  co_return answer;
}

io::Task<Answer> Web::try_get(std::string target) {
  for (int redirects = 0;; ++redirects) {
    io::HttpRequest outgoing = request(io::Method::get, std::move(target));
    Answer answer = co_await exchange_in_place(outgoing);
    trouble_ = trouble_in(answer);
    if (!answer || !is_redirect(answer->status) || redirects == most_redirects) co_return answer;
    target = path_of(answer->location);
  }
}

io::Task<Json> Web::glance(std::string target) {
  const Answer answer = co_await try_get(std::move(target));
  if (!answer || !answer->ok()) co_return Json();
  co_return answer->body;
}

io::Task<Reply> Web::get(std::string target) {
  Retries retries{errand_};
  for (;;) {
    Answer answer = co_await try_get(target);
    if (answer) co_return std::move(*answer);
    co_await retries.after(answer.error());
  }
}

io::Task<Json> Web::read(std::string target) {
  const Reply reply = co_await get(target);
  co_return document_of(reply, target);
}

Json Web::document_of(const Reply& reply, std::string_view target) const {
  if (reply.status == 403) refuse(reply.complaint);
  if (!reply.ok()) errand_.give_up(reply.complaint);
  if (!reply.body.is_object()) {
    errand_.give_up(fmt::format("{} answered GET {} with no JSON object", to_string(endpoint_.https()), target));
  }
  return reply.body;
}

io::Task<Answer> Web::send(io::Method method, std::string target, std::string json) {
  io::HttpRequest outgoing = request(method, std::move(target));
  outgoing.json = std::move(json);
  return exchange(std::move(outgoing));
}

io::Task<Answer> Web::upload(std::string target, std::vector<io::FormPart> form, std::optional<Bandwidth> rate) {
  io::HttpRequest outgoing = request(io::Method::post, std::move(target));
  outgoing.form = std::move(form);
  outgoing.timeout = upload_timeout;
  outgoing.pace = pace_of(rate);
  return exchange(std::move(outgoing));
}

io::Task<Answer> Web::push(std::string target, std::filesystem::path file, std::optional<Bandwidth> rate,
                           io::Headers headers) {
  io::HttpRequest outgoing = request(io::Method::post, std::move(target));
  outgoing.file = std::move(file);
  outgoing.headers = std::move(headers);
  outgoing.content_type = "application/octet-stream";
  outgoing.timeout = upload_timeout;
  outgoing.pace = pace_of(rate);
  return exchange(std::move(outgoing));
}

io::Task<Answer> Web::patch(std::string target, std::string json, Reply read) {
  const std::string_view tag = read.header("etag");
  const std::vector<std::string> spellings = spellings_of(tag.empty() ? read.body["@odata.etag"].text() : tag);
  for (std::size_t next = 0;;) {
    io::HttpRequest outgoing = request(io::Method::patch, target);
    outgoing.json = json;
    if (!spellings.empty()) outgoing.headers.emplace_back("if-match", spellings[next]);
    Answer answer = co_await exchange(std::move(outgoing));
    if (!answer || answer->status != 412 || ++next >= spellings.size()) co_return answer;
  }
}

std::string Web::path_of(std::string_view link) const {
  std::string_view path = link;
  if (!path.starts_with('/')) {
    const std::string origin = "https://" + to_string(endpoint_.https());
    const std::string usual_origin = origin.ends_with(":443") ? origin.substr(0, origin.rfind(':')) : origin;
    for (const std::string& own : {origin, usual_origin}) {
      if (path.starts_with(own + '/')) path.remove_prefix(own.size());
    }
  }
  path = path.substr(0, path.find('#'));
  const std::string resource = replaced(lower_case(path.substr(0, path.find('?'))), "%2e", ".") + '/';
  if (!path.starts_with('/') || path.starts_with("//") || contains(resource, "/../") ||
      !is_made_of(path, "/-._~%!$&'()*+,;=:@?")) {
    refuse(fmt::format("{} gave the link \"{}\", which is not a path on that device", to_string(endpoint_.https()),
                       printable(link, 200)));
  }
  return std::string{path};
}

bool is_accepted(const Answer& answer) {
  if (!answer) return false;
  if (answer->status == 403 || answer->status == 404 || answer->status == 405 || answer->status == 501) {
    refuse(answer->complaint);
  }
  return answer->ok();
}

std::string trouble_in(const Answer& answer) {
  return answer ? answer->complaint : answer.error().message;
}

}  // namespace podwave::adapters
