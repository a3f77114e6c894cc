#pragma once

#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "plans/base/files.hpp"

struct ssl_ctx_st;

namespace podwave::test {

/// An artifact store on loopback. It sends its replies as they are given, and then hangs up.
class ImageServer {
 public:
  /// Its certificate is from the authority of the lab whose keys are in `key_folder`.
  explicit ImageServer(const std::filesystem::path& key_folder);
  ~ImageServer();
  ImageServer(const ImageServer&) = delete;
  ImageServer& operator=(const ImageServer&) = delete;

  [[nodiscard]] std::string url(const std::string& target) const;
  void reply(const std::string& target, std::string whole);
  void hold(const std::string& target, const std::string& content);
  void redirect(const std::string& target, const std::string& location);
  /// "TARGET", or "TARGET Bearer TOKEN", for each request since the last call.
  std::vector<std::string> take_requests();

 private:
  void answer(int connection);

  std::shared_ptr<ssl_ctx_st> context_;
  Descriptor listener_;
  int port_ = 0;
  std::mutex mutex_;
  std::map<std::string, std::string> replies_;
  std::vector<std::string> requests_;
  std::jthread thread_;
};

}  // namespace podwave::test
