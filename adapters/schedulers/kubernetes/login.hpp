#pragma once

#include <memory>
#include <optional>

#include "adapters/access/errand.hpp"
#include "adapters/io/shell.hpp"
#include "adapters/schedulers/kubernetes/kubeconfig.hpp"

namespace podwave::adapters::kubernetes {

/// A scheduler's credentials, read when first needed and again when they have run out.
class Login {
 public:
  explicit Login(const Scheduler& scheduler) : scheduler_(scheduler) {}

  /// Gives a request its server and credentials. Refuses if they cannot be had.
  io::Task<io::HttpRequest> sign(Errand& errand, io::HttpRequest request);
  /// The server did not accept what `sign` gave to this request.
  void rejected(const io::HttpRequest& request);

 private:
  io::Task<> renew(Errand& errand);
  void take_credential(const Plugin& plugin, const io::CommandResult& result, Cluster& cluster);

  const Scheduler& scheduler_;
  Cluster cluster_;
  /// Null while there are no credentials.
  std::shared_ptr<const io::Route> route_;
  /// By the wall clock.
  std::optional<Instant> expires_;
  bool plugin_runs_ = false;
  io::Signal plugin_ended_;
};

}  // namespace podwave::adapters::kubernetes
