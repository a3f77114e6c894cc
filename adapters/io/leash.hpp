#pragma once

#include <functional>

#include "adapters/io/http.hpp"
#include "adapters/io/shell.hpp"

namespace podwave::io {

/// Stands before the transports, and refuses every request while `may_send` says no.
class Leash : public Http, public Ssh, public Programs {
 public:
  Leash(Http& http, Ssh& ssh, Programs& programs, std::function<bool()> may_send)
      : http_(http), ssh_(ssh), programs_(programs), may_send_(std::move(may_send)) {}

  Task<HttpResult> send(HttpRequest request) override;
  Task<CommandResult> run(SshHost host, std::string command, std::chrono::seconds timeout) override;
  Task<std::optional<Fault>> put(SshHost host, std::filesystem::path file, std::string remote_path,
                                 std::chrono::seconds timeout) override;
  Task<CommandResult> run(std::vector<std::string> words, std::chrono::seconds timeout) override;
  Task<CommandResult> run_with(Environment added, std::vector<std::string> words,
                               std::chrono::seconds timeout) override;

 private:
  template <class Answer>
  Task<Answer> if_allowed(Task<Answer> request);

  Http& http_;
  Ssh& ssh_;
  Programs& programs_;
  std::function<bool()> may_send_;
};

}  // namespace podwave::io
