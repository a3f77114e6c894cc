#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "adapters/access/errand.hpp"
#include "adapters/access/json.hpp"
#include "adapters/io/http.hpp"

namespace podwave::adapters {

struct Session;

struct Reply {
  int status = 0;
  Json body;
  std::string location;
  /// Unless it is `ok`: the request, the status and the device's own words.
  std::string complaint;
  io::Headers headers;

  /// By its name in lower case; empty if there is none.
  [[nodiscard]] std::string_view header(std::string_view name) const;
  [[nodiscard]] bool ok() const { return status >= 200 && status < 300; }
};

/// A server's error or a "too busy" is a Silence too: neither tells whether the request had its effect.
using Answer = Result<Reply, Silence>;

/// JSON over HTTPS to one device, with its login: the password, or a Redfish session where the peer `uses_sessions`.
class Web {
 public:
  Web(Errand& errand, const Endpoint& endpoint)
      : errand_(errand), endpoint_(endpoint), peer_(errand.peers().web(endpoint)) {}

  /// One try.
  io::Task<Answer> try_get(std::string target);
  /// One try; absent unless it gave a document.
  io::Task<Json> glance(std::string target);
  /// Tries until the device answers, within the errand's patience.
  io::Task<Reply> get(std::string target);
  /// Likewise, and gives up unless the answer is a document.
  io::Task<Json> read(std::string target);
  [[nodiscard]] Json document_of(const Reply& reply, std::string_view target) const;

  /// These are sent once.
  io::Task<Answer> send(io::Method method, std::string target, std::string json);
  io::Task<Answer> upload(std::string target, std::vector<io::FormPart> form, std::optional<Bandwidth> rate = {});
  /// Posts the file's bytes as the whole body.
  io::Task<Answer> push(std::string target, std::filesystem::path file, std::optional<Bandwidth> rate = {},
                        io::Headers headers = io::Headers());
  /// Changes a resource unless it has changed since it was `read`, where the device has ETags to tell.
  io::Task<Answer> patch(std::string target, std::string json, Reply read);

  /// The path of a link that the device gave. Refuses one that leads elsewhere, since the login would go with it.
  [[nodiscard]] std::string path_of(std::string_view link) const;
  /// What was wrong with the latest request; empty if nothing.
  [[nodiscard]] const std::string& trouble() const { return trouble_; }
  [[nodiscard]] Peer& peer() const { return peer_; }
  [[nodiscard]] Errand& errand() const { return errand_; }

 private:
  /// What the polling floor applies to; empty if the request is no poll.
  static std::string_view resource_of(io::Method method, std::string_view target);
  [[nodiscard]] io::HttpRequest request(io::Method method, std::string target) const;
  io::Task<Answer> exchange(io::HttpRequest outgoing);
  /// These two use up the request.
  io::Task<Answer> exchange_in_place(io::HttpRequest& outgoing);
  io::Task<Answer> exchange_with_password(io::HttpRequest& outgoing);
  Answer interpret(io::HttpResult result, io::Method method, std::string_view target);

  // In web_session.cpp.
  io::Task<io::HttpResult> transmit(io::HttpRequest outgoing);
  io::Task<Answer> exchange_in_session(io::HttpRequest outgoing);
  /// Nothing if the root is not shown without a login.
  io::Task<std::optional<Answer>> read_root();
  /// These return what kept it from logging in.
  io::Task<std::optional<Silence>> join_session();
  io::Task<std::optional<Silence>> log_in();

  Errand& errand_;
  const Endpoint& endpoint_;
  Peer& peer_;
  std::string trouble_;
  /// Keeps the session open.
  std::shared_ptr<Session> session_;
};

/// Whether the device took a command. Refuses if it never will: the login may not, or there is no such command.
bool is_accepted(const Answer& answer);

/// What was wrong with it; empty if nothing.
std::string trouble_in(const Answer& answer);

}  // namespace podwave::adapters
