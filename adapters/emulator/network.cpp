#include "adapters/emulator/network.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "adapters/emulator/devices/web/urls.hpp"
#include "adapters/emulator/in_process.hpp"
#include "adapters/io/runtime.hpp"
#include "plans/base/text.hpp"

namespace podwave::emulator {
namespace {

bool matches(const Account& account, const std::string& user, const Secret& password) {
  return user == account.user && password.reveal() == account.password.reveal();
}

/// Leaves a file's bytes behind, so that a request holds little while it waits for its turn.
Part part_from(const WebPart& part) {
  const std::string& head = part.content.head;
  const std::uint64_t size = part.content.size;
  return {.name = part.name,
          .content_type = part.content_type,
          .size = size,
          .text = head.substr(0, Part::text_size),
          .package = read_package(head, size),
          .file_name = part.file_name};
}

Request request_from(WebRequest& web, const Account& account) {
  const std::string_view target = web.target;
  const std::size_t mark = std::min(target.find('?'), target.size());
  Request request{.method = name_of(web.method),
                  .path = unescaped(target.substr(0, mark)),
                  .query = unescaped(target.substr(std::min(mark + 1, target.size()))),
                  .is_logged_in = web.login && matches(account, web.login->user, web.login->password),
                  .body = std::move(web.body),
                  .headers = std::move(web.headers),
                  .has_password = web.login.has_value(),
                  .is_on_used_connection = web.is_on_used_connection,
                  .account = &account};
  if (request.path.ends_with('/')) request.path.pop_back();
  request.parts.reserve(web.parts.size());
  for (const WebPart& part : web.parts) request.parts.push_back(part_from(part));
  if (web.file) {
    request.file = part_from({.file_name = std::string(request.header(rehearsed_name_header)),
                              .content_type = std::string(request.header("content-type")),
                              .content = std::move(*web.file)});
  }
  return request;
}

io::HttpResponse response_from(Reply reply, int speed) {
  io::HttpResponse response{reply.status, std::move(reply.headers), std::move(reply.body)};
  const auto by_default = [&headers = response.headers](std::string_view name, std::string_view value) {
    if (std::ranges::count(headers, name, &Headers::value_type::first) == 0) headers.emplace_back(name, value);
  };
  if (!response.body.empty()) by_default("content-type", "application/json");
  if (reply.status == 401) by_default("www-authenticate", "Basic");
  if (!reply.location.empty()) by_default("location", reply.location);
  if (!reply.location.empty() && reply.status == 202)
    by_default("retry-after", std::to_string(std::max(30 / speed, 1)));
  return response;
}

/// Each page of a collection is a resource of its own.
std::optional<std::string> page_of(const Request& request) {
  const auto skip = request.query.find("$skip") == std::string::npos ? std::nullopt : request.parameter("$skip");
  return skip ? std::optional{fmt::format("{}?$skip={}", request.path, *skip)} : std::nullopt;
}

/// Shared with the host, because the one who waits for a command may go away.
struct Session {
  bool has_ended = false;
  std::optional<shell::Outcome> outcome;
  std::optional<io::Signal> ended;
};

}  // namespace

Network::Port* Network::attach(const std::string& address, Service service, const std::string& name,
                               const Account& account) {
  if (address.empty()) return nullptr;
  const Luck luck = world_.luck_of(name, service == Service::https ? "https" : "ssh");
  const auto [port, is_new] =
      ports_.at(static_cast<std::size_t>(service)).try_emplace(address, Port{name, account, luck});
  if (!is_new) throw InputError(fmt::format("{} and {} have the same address, {}", port->second.name, name, address));
  return &port->second;
}

void Network::attach(const std::string& address, const std::string& name, const Account& account, WebServer& server) {
  if (Port* port = attach(address, Service::https, name, account)) port->server = &server;
}

void Network::attach(const std::string& address, const std::string& name, const Account& account,
                     shell::Machine& machine) {
  if (Port* port = attach(address, Service::ssh, name, account)) port->machine = &machine;
}

Network::Port* Network::find(const std::string& host, Service service) {
  auto& ports = ports_.at(static_cast<std::size_t>(service));
  const auto found = ports.find(host);
  return found == ports.end() ? nullptr : &found->second;
}

Network::Port* Network::reach(const std::string& host, Service service) {
  world_.agenda().catch_up();
  Port* port = find(host, service);
  if (port == nullptr) return nullptr;
  return (service == Service::https ? port->server->is_listening() : port->machine->is_on()) ? port : nullptr;
}

bool Network::is_listening(const std::string& host, Service service) {
  return reach(host, service) != nullptr;
}

void Network::judge_polling(Port& port, std::string_view subject) {
  const Instant now = world_.now();
  std::erase_if(port.looks, [now](const Look& look) { return now - look.when >= benchmark::polling_floor; });
  const std::size_t hash = std::hash<std::string_view>()(subject);
  const auto earlier = std::ranges::find(port.looks, hash, &Look::subject);
  if (earlier == port.looks.end()) return port.looks.push_back({hash, now});
  world_.count(Violation::Kind::polled_too_fast, port.name,
               fmt::format("again after {} ms: {}", (now - earlier->when).count(), printable(subject, 200)));
  earlier->when = now;
}

double Network::begin_upload(const std::string& host, Service service) {
  const double usual = service == Service::https ? benchmark::bmc_bytes_per_second : benchmark::switch_bytes_per_second;
  world_.agenda().catch_up();
  Port* port = find(host, service);
  if (port == nullptr) return usual;
  port->is_short_of_memory = port->uploads > 0 && world_.now() - port->upload_began < benchmark::upload_spacing;
  port->upload_began = world_.now();
  ++port->uploads;
  world_.record(Effect::Kind::upload, port->name);
  const auto own = port->server == nullptr ? std::nullopt : port->server->upload_pace();
  return own.value_or(usual) / port->luck.spread();
}

void Network::end_upload(const std::string& host, Service service) {
  if (Port* port = find(host, service)) --port->uploads;
}

std::optional<Reply> Network::answer(Port& port, Request& request) {
  if (port.server->has_plain_sessions()) {
    const redfish::SessionRules rules;
    request.is_logged_in = request.is_logged_in || port.sessions.admits(request, rules, world_.now());
    if (auto reply = port.sessions.answer(request, rules, world_.now())) return reply;
  }
  return port.server->answer(request);
}

io::Task<std::optional<io::HttpResponse>> Network::serve(std::string host, WebRequest web) {
  Port* port = reach(host, Service::https);
  if (port == nullptr) co_return std::nullopt;
  ++requests_;
  Request request = request_from(web, port->account);
  request.speed = runtime_.speed();
  if (request.is_get() && port->server->has_polling_floor()) {
    const auto page = page_of(request);
    judge_polling(*port, page ? *page : request.path);
  }
  if (request.file || !request.parts.empty()) request.upload_took = world_.now() - port->upload_began;
  // Of two uploads that began too close together, the one that ends last finds no room.
  if (!request.parts.empty() && port->uploads == 0) {
    request.ran_out_of_memory = std::exchange(port->is_short_of_memory, false);
  }
  Instant& lane = *std::ranges::min_element(port->busy_until);
  lane = std::max(lane, world_.now()) + port->luck.vary(benchmark::web_request);
  co_await runtime_.sleep_until(lane);

  world_.agenda().catch_up();
  if (!port->server->is_listening()) co_return std::nullopt;
  std::optional<Reply> reply = answer(*port, request);
  world_.agenda().catch_up();
  if (!reply || port->luck.strikes(&benchmark::FaultRates::reply_lost)) co_return std::nullopt;
  co_return response_from(std::move(*reply), request.speed);
}

bool Network::accepts_login(const std::string& host, const std::string& user, const std::optional<Secret>& password) {
  const Port* port = find(host, Service::ssh);
  if (port == nullptr) return false;
  if (password) return matches(port->account, user, *password);
  return user == port->account.user && &port->account == &world_.spec().host;
}

io::Task<std::optional<io::CommandOutput>> Network::execute(std::string host, std::string user, std::string command) {
  Port* port = reach(host, Service::ssh);
  if (port == nullptr) co_return std::nullopt;
  ++requests_;
  judge_polling(*port, command);
  const auto session = std::make_shared<Session>();
  port->machine->open_session(user == "root", std::move(command), [session](std::optional<shell::Outcome> outcome) {
    session->has_ended = true;
    session->outcome = std::move(outcome);
    if (session->ended) session->ended->notify_all();
  });
  world_.agenda().catch_up();
  if (!session->has_ended) session->ended.emplace();
  while (!session->has_ended) co_await session->ended->wait();

  if (!session->outcome || port->luck.strikes(&benchmark::FaultRates::reply_lost)) co_return std::nullopt;
  shell::Outcome& outcome = *session->outcome;
  co_return io::CommandOutput{outcome.status, std::move(outcome.out), std::move(outcome.err)};
}

bool Network::may_write(const std::string& host, const std::string& user, const std::string& path) {
  const Port* port = reach(host, Service::ssh);
  return port != nullptr && !port->machine->files().check_write(shell::absolute_path(path), user == "root");
}

void Network::store(const std::string& host, const std::string& path, Upload file) {
  if (Port* port = reach(host, Service::ssh)) port->machine->store(path, std::move(file));
}

}  // namespace podwave::emulator
