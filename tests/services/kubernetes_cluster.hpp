#pragma once

#include <memory>
#include <string>

#include "adapters/access/json.hpp"
#include "tests/support/process.hpp"

namespace podwave::test {

/// A real etcd, API server and disruption controller on loopback. With no kubelet, the test reports what nodes and
/// pods do. All pods are in the namespace "default".
class KubernetesCluster {
 public:
  /// Started once for the process, and emptied on each call. Null, after a skip, if a program is missing.
  static KubernetesCluster* fresh_or_skip();
  KubernetesCluster();

  /// `user` is YAML. The token "podwave", and cert.pem with key.pem, have the rights that docs/kubernetes.md lists.
  /// The token "nobody" has none.
  [[nodiscard]] std::filesystem::path kubeconfig(const std::string& user = "{token: podwave}") const;
  [[nodiscard]] std::filesystem::path operator/(const std::string& name) const { return folder_ / name; }

  /// As the administrator. These throw unless the server agrees.
  [[nodiscard]] adapters::Json get(const std::string& path) const;
  void post(const std::string& path, const std::string& json) const;
  void patch(const std::string& path, const std::string& json) const;
  void remove(const std::string& path) const;

  /// Ready, with four GPUs.
  void add_node(const std::string& name, bool has_hostname_label = true) const;
  void report_node(const std::string& name, bool is_ready, int gpus) const;
  /// As `kubectl cordon` and `kubectl uncordon` do.
  void set_cordon(const std::string& node, bool cordoned) const;
  [[nodiscard]] bool is_cordoned(const std::string& node) const;
  /// Empty if there is none.
  [[nodiscard]] std::string annotation(const std::string& node, const std::string& key) const;

  /// Running and ready. Its controller is of this kind and is named "train".
  void add_pod(const std::string& name, const std::string& node, const std::string& owner_kind = "Job") const;
  void finish_pod(const std::string& name) const;
  [[nodiscard]] bool is_terminating(const std::string& pod) const;
  void remove_pod(const std::string& name) const;

  /// The budget "keep-training" covers all pods.
  void add_budget(int min_available) const;
  void change_budget(int min_available) const;

  /// How many requests the server has counted with all of these labels, such as `code="429"`.
  [[nodiscard]] long requests(const std::vector<std::string>& labels) const;
  void stop_api_server() { api_server_.reset(); }

 private:
  [[nodiscard]] Finished try_request(const std::string& method, const std::string& path, const std::string& json) const;
  std::string request(const std::string& method, const std::string& path, const std::string& json = {}) const;
  void start_api_server(const std::string& etcd_url);
  void grant_documented_rights() const;
  void await_budget() const;

  ScratchFolder folder_;
  std::string url_;
  std::unique_ptr<Process> etcd_;
  std::unique_ptr<Process> api_server_;
  std::unique_ptr<Process> controller_;
};

}  // namespace podwave::test
