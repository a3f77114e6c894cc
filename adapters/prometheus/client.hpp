#pragma once

#include <memory>
#include <string>

#include "adapters/prometheus/answers.hpp"

namespace podwave::adapters::prometheus {

/// The query API of one server. Each call is one request, with a time-out, and throws NoAnswer.
class Client {
 public:
  Client(const Prometheus& server, io::Http& http) : server_(server), http_(http) {}

  io::Task<Answer> query(const std::string& promql, Instant at);
  io::Task<Answer> query_range(const std::string& promql, Instant first, Instant last, std::chrono::seconds step);

 private:
  io::Task<Answer> get(std::string call);
  io::HttpRequest request_for(const std::string& call);

  const Prometheus& server_;
  io::Http& http_;
  /// Kept, so that requests share connections.
  std::shared_ptr<const io::Route> route_;
};

}  // namespace podwave::adapters::prometheus
