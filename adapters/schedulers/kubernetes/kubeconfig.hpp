#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "adapters/io/http.hpp"

namespace podwave::adapters::kubernetes {

/// A program that prints an ExecCredential.
struct Plugin {
  /// The program and its arguments.
  std::vector<std::string> words;
  /// With the KUBERNETES_EXEC_INFO that the protocol asks for.
  std::map<std::string, std::string> environment;
};

/// Where an API server is, and how to log in to it.
struct Cluster {
  Address address;
  /// Goes before every path. Empty, or with a slash at its start and none at its end.
  std::string prefix;
  io::Route route;
  Secret token;
  /// Goes before `token`. Its content changes as the token is rotated.
  std::filesystem::path token_file;
  std::optional<Plugin> plugin;
};

// These throw InputError, which never quotes a secret.

/// An empty `context` is the file's current one.
Cluster read_kubeconfig(const std::filesystem::path& file, const std::string& context);
/// From the folder and the two environment variables that Kubernetes gives to a pod. Either variable may be null.
Cluster read_service_account(const std::filesystem::path& folder, const char* host, const char* port);
/// Only what can stand in a header. `source` is for the error.
Secret bearer_token(std::string_view text, std::string_view source);

}  // namespace podwave::adapters::kubernetes
