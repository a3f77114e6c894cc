#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "adapters/access/web.hpp"
#include "adapters/schedulers/kubernetes/login.hpp"

namespace podwave::adapters::kubernetes {

/// One errand's requests to an API server.
class Api {
 public:
  Api(Errand& errand, Login& login) : errand_(errand), login_(login) {}

  /// One try. Every status is a Reply but 401, which is refused. A PATCH is a JSON merge patch.
  io::Task<Answer> send(io::Method method, std::string target, std::string json);
  /// For a request that changes nothing: a GET, or with `json` a POST. Tries within the errand's patience, and gives
  /// a document or a 404.
  io::Task<Reply> ask(std::string target, std::string json);
  /// Hands over each item of a collection, page by page. `query` is empty, or is parameters that each end in "&".
  io::Task<> list(std::string path, std::string query, std::function<void(const Json&)> take);

 private:
  Errand& errand_;
  Login& login_;
  /// The server limits its clients' rates by itself, so no polling floor is kept in this.
  Peer peer_;
};

}  // namespace podwave::adapters::kubernetes
