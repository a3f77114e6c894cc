#include "adapters/io/leash.hpp"

namespace podwave::io {

/// A task does nothing until it is awaited.
template <class Answer>
Task<Answer> Leash::if_allowed(Task<Answer> request) {
  const bool is_allowed = may_send_();
  if (is_allowed) co_return co_await std::move(request);
  const Fault refusal{Fault::Kind::refused, "this process has lost its lease"};
  co_return refusal;
}

Task<HttpResult> Leash::send(HttpRequest request) {
  return if_allowed(http_.send(std::move(request)));
}

Task<CommandResult> Leash::run(SshHost host, std::string command, std::chrono::seconds timeout) {
  return if_allowed(ssh_.run(std::move(host), std::move(command), timeout));
}

Task<std::optional<Fault>> Leash::put(SshHost host, std::filesystem::path file, std::string remote_path,
                                      std::chrono::seconds timeout) {
  return if_allowed(ssh_.put(std::move(host), std::move(file), std::move(remote_path), timeout));
}

Task<CommandResult> Leash::run(std::vector<std::string> words, std::chrono::seconds timeout) {
  return if_allowed(programs_.run(std::move(words), timeout));
}

Task<CommandResult> Leash::run_with(Environment added, std::vector<std::string> words, std::chrono::seconds timeout) {
  return if_allowed(programs_.run_with(std::move(added), std::move(words), timeout));
}

}  // namespace podwave::io
